"""Systems tested in pairs on the same speakers, overall and by accent."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from accent.scoring.intervals import FEW, paired
from accent.scoring.scored import UNLABELLED, Row, Scored, groups
from accent.scoring.statistics import INTERVAL, holm, percent, permutation_test, rounded_p

PAIRED_TEST = ["difference", *INTERVAL, "p"]
Pair = tuple[Scored, Scored]


def baselines(scored: Sequence[Scored]) -> list[Scored]:
    names = {one.hypotheses.baseline for one in scored}
    return [one for one in scored if one.name in names]


def _families(scored: Sequence[Scored]) -> list[list[Pair]]:
    """The pairs that conditions name, and those of users' systems."""
    named = {one.name: one for one in scored}
    planned = [(one, one.hypotheses.baseline) for one in scored]
    planned += [(one, control) for one in scored for control in one.hypotheses.controls]
    supplied = [one for one in scored if one.hypotheses.supplied]
    return [
        [(one, named[other]) for one, other in planned if other in named and other != one.name],
        [(one, base) for one in supplied for base in baselines(scored)]
        + [(second, first) for first, second in combinations(supplied, 2)],
    ]


def _test(pair: Pair, rows: np.ndarray | slice, seed: int) -> tuple[Row, float]:
    """The difference with its interval, and p."""
    first, second = pair
    differences, words = (
        first.references.by_speaker(it, rows) for it in (first.errors - second.errors, first.words)
    )
    return list(map(percent, paired(differences, words)[:3])), permutation_test(differences, 0, seed)


def pair_rows(scored: Sequence[Scored], seed: int) -> Iterator[Row]:
    for pairs in _families(scored):
        tests = [_test(pair, slice(None), seed) for pair in pairs]
        for pair, (cells, p), corrected in zip(pairs, tests, holm([p for _, p in tests]), strict=True):
            yield [*(one.name for one in pair), *cells, rounded_p(p), rounded_p(corrected)]


def accent_pair_rows(scored: Sequence[Scored], seed: int) -> Iterator[Row]:
    references = scored[0].references
    accents = {label: rows for label, rows in groups(references.accents) if label != UNLABELLED}
    few = np.array([len(np.unique(references.speaker[rows])) < FEW for rows in accents.values()], dtype=bool)
    for pair in (pair for family in _families(scored) for pair in family):
        tests = [_test(pair, rows, seed) for rows in accents.values()]
        corrected = holm(np.where(few, math.nan, [p for _, p in tests]))
        for accent, (cells, _), p in zip(accents, tests, corrected, strict=True):
            note = "too few speakers to test" if math.isnan(p) else ""
            yield [*(one.name for one in pair), accent, *cells, rounded_p(p), note]
