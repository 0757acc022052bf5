"""Whether it pays to choose a system by accent. Every choice is made on speakers other than those scored."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from accent.corpus.folds import deal
from accent.scoring.intervals import paired
from accent.scoring.scored import EVERYONE, UNLABELLED, References, Row, Scored
from accent.scoring.statistics import percent, rounded_p

FOLDS = 5
# Any two folds choose for each other, so their luck counts twice, which can double the variance.
WIDENING = 2**0.5
LEAST_SPEAKERS = 3  # an accent with fewer in training gets the best single system


def _folds(references: References, seed: int) -> np.ndarray:
    """A fold a row: the references' own, or else ones that keep speakers and groups whole."""
    rows, first = references.rows, references.first
    if len(set(given := rows.columns.get("fold", first * 0)[first].tolist())) > 1:
        return np.array(given)[references.speaker]
    groups = rows.columns.get("group", np.full(len(rows), ""))[first]
    names = [
        f"group {group}" if group else key
        for group, key in zip(groups, rows["speaker_key"][first], strict=True)
    ]
    units: dict[str, list[tuple[str, str]]] = {}
    for name, accent in zip(names, references.accents[first], strict=True):
        units.setdefault(name, []).append((accent, ""))
    dealt = deal(units, FOLDS, seed)
    return np.array([dealt[name] for name in names])[references.speaker]


def choose(candidates: Sequence[Scored], seed: int) -> tuple[list[Row], list[Row]]:
    """The test of choosing by accent against the best single system, and each fold's choices."""
    if len(candidates) < 2:
        return [], []
    references, words = candidates[0].references, candidates[0].words
    accents, folds = references.accents, _folds(references, seed)
    if len(set(accents.categories) - {UNLABELLED}) < 2 or len(set(folds)) < 2:
        return [], []
    errors = pd.DataFrame({one.name: one.errors for one in sorted(candidates, key=lambda one: one.name)})
    by_accent, single = np.zeros((2, len(words)), dtype=int)
    choices: list[Row] = []
    for fold in np.unique(folds):
        tested = folds == fold
        best = errors[~tested].sum().idxmin()
        totals = errors[~tested].groupby(accents[~tested], observed=False).sum()
        heard = pd.Series(references.speaker[~tested]).groupby(accents[~tested], observed=False).nunique()
        keeps = (heard < LEAST_SPEAKERS) | (totals.index == UNLABELLED) | (totals[best] == totals.min(axis=1))
        picks = totals.idxmin(axis=1).mask(keeps, best)
        columns = errors.columns.get_indexer(pd.Index(picks))[accents.codes[tested]]
        by_accent[tested], single[tested] = errors.to_numpy()[tested, columns], errors[best][tested]
        choices.append([fold, EVERYONE, best, len(set(references.speaker[~tested]))])
        choices += [[fold, accent, picks[accent], heard[accent]] for accent in sorted(set(accents[tested]))]
    *figures, p = paired(references.by_speaker(by_accent - single), references.by_speaker(words), WIDENING)
    figures = [by_accent.sum() / words.sum(), single.sum() / words.sum(), *figures]
    return [[*map(percent, figures), rounded_p(p)]], choices
