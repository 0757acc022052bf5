"""The control that tries to tell accents from the quietest frames alone."""

import numpy as np

from accent.corpus.table import Table, scored_rows, speaker_weights, training_rows
from accent.identification.backends.scatter import SHRINKAGE, Scatter, linear_templates


def silence_scores(table: Table, folds: list[str], quiet: np.ndarray) -> np.ndarray:
    """(rows, accents) from each row's `quiet` spectrum. Only the rows that are tested are filled."""
    accents, labels = np.unique(table["accent"], return_inverse=True)
    scores = np.zeros((len(table), len(accents)))
    for fold in folds:
        trains, tests = training_rows(table, fold), scored_rows(table, fold)
        weights = speaker_weights(table["speaker_key"][trains])
        scatter = Scatter.of(quiet[trains], labels[trains], weights, len(accents))
        scores[tests] = linear_templates(scatter, SHRINKAGE).scores(quiet[tests], len(accents))
    return scores
