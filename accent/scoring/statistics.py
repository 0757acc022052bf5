"""Intervals and tests of a ratio of counts, such as accuracy or word error, with the speaker as the unit."""

import math
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from accent.parallel import blocks

DRAWS = 10_000
CELLS = 2_000_000  # random numbers held at a time
LEVEL = 0.95
INTERVAL = ["ci_low", "ci_high"]


def percent(share: SupportsFloat) -> float:
    return round(100 * float(share), 2)


def speaker_sums(speakers: ArrayLike, values: ArrayLike) -> np.ndarray:
    """Per-row `values` (rows, ...) added up for each speaker in sorted order: (speakers, ...)."""
    names, speaker = np.unique(speakers, return_inverse=True)
    values = np.asarray(values, dtype=float)
    sums = np.zeros((len(names), *values.shape[1:]))
    np.add.at(sums, speaker, values)
    return sums


def _batches(draws: int, width: int) -> list[int]:
    return [block.stop - block.start for block in blocks(draws, max(1, CELLS // width))]


def bootstrap_interval(counts: ArrayLike, totals: ArrayLike, seed: int = 0, draws: int = DRAWS) -> np.ndarray:
    """The 95% percentile interval of `sum(counts) / sum(totals)` when speakers are resampled.

    `totals` is (speakers,). `counts` is (speakers,), or (speakers, systems) for many systems on the same
    draws. Returns low and high: (2,) or (2, systems); NaN if there is nothing to count.
    """
    counts, totals = np.asarray(counts, dtype=float), np.asarray(totals, dtype=float)
    if not totals.any():
        return np.full((2, *counts.shape[1:]), np.nan)
    random, size = np.random.default_rng(seed), len(totals)
    ratios = []
    for batch in _batches(draws, size):
        drawn = random.integers(size, size=(batch, size)) + size * np.arange(batch)[:, None]
        times = np.bincount(drawn.ravel(), minlength=batch * size).reshape(batch, size).astype(float)
        times = times[times @ totals > 0]
        ratios.append(((times @ counts).T / (times @ totals)).T)
    return np.quantile(np.concatenate(ratios), [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)


def permutation_test(first: ArrayLike, second: ArrayLike, seed: int = 0, draws: int = DRAWS) -> float:
    """Two-sided p that two systems' whole-number counts, each (speakers,), differ only by chance.

    The two ratios share their totals, which therefore cancel. Each speaker's pair is swapped at random;
    where few speakers differ, every arrangement is tried and p is exact.
    """
    differences = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    differences = np.sort(differences[differences != 0])
    observed, size = abs(differences.sum()), len(differences)
    if size < math.log2(draws):
        signs = 1 - 2 * (np.arange(2**size)[:, None] >> np.arange(size) & 1)
        return float(np.mean(np.abs(signs @ differences) >= observed))
    random = np.random.default_rng(seed)
    extreme = 0
    for batch in _batches(draws, size):
        signs = 1 - 2 * random.integers(2, size=(batch, size), dtype=np.int8)
        extreme += int(np.sum(np.abs(signs @ differences) >= observed))
    return (extreme + 1) / (draws + 1)


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's correction of p-values for their number. NaN stands for a test that was not made."""
    p = np.array(p, dtype=float)
    order = np.argsort(p)[: np.sum(~np.isnan(p))]
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return p


def rounded_p(p: float) -> float:
    """Three figures, and no smaller than a permutation test can show."""
    return float(f"{np.maximum(p, 1 / DRAWS):.3g}")


def mcnemar(first: ArrayLike, second: ArrayLike) -> float:
    """McNemar's exact two-sided p from whether each of two systems got each utterance right.

    It takes utterances to be independent, so it is too small when a speaker has several.
    """
    from scipy.stats import binomtest

    first, second = np.asarray(first, dtype=bool), np.asarray(second, dtype=bool)
    differing = int(np.sum(first != second))
    return float(binomtest(int(np.sum(first & ~second)), differing).pvalue) if differing else 1.0
