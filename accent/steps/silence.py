"""The control that tries to tell accents from the quietest frames alone."""

from pathlib import Path

import numpy as np

from accent.backends.scatter import SHRINKAGE, Scatter, linear_templates
from accent.corpus.table import Table, scored_rows, speaker_weights, training_rows
from accent.scores import TEST, ScoreTable, save_scores
from accent.steps.listening import measured


def classify(table: Table, folds: list[str], measures: Path, scores: Path) -> None:
    quiet = measured(measures, "quiet", table["key"]).astype(float)
    accents, labels = np.unique(table["accent"], return_inverse=True)
    found, tested = np.zeros((len(table), len(accents))), np.zeros(len(table), bool)
    for fold in folds:
        trains, tests = training_rows(table, fold), scored_rows(table, fold)
        weights = speaker_weights(table["speaker_key"][trains])
        scatter = Scatter.of(quiet[trains], labels[trains], weights, len(accents))
        found[tests] = linear_templates(scatter, SHRINKAGE).scores(quiet[tests], len(accents))
        tested |= tests
    inner = np.full(tested.sum(), TEST)
    save_scores(scores, [ScoreTable("control-silence", table["key"][tested], accents, found[tested], inner)])
