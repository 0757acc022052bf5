"""Intervals of word error, and of differences in it, that hold with few and unequal speakers.

The variance is the jackknife's, which leaves out one speaker at a time. It is scaled to be unbiased when
speakers' rates vary alike, whatever their numbers of words. `benchmarks.scoring` measures the coverage.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from accent.scoring.statistics import LEVEL

FEW = 5  # a group with fewer speakers than this is not tested
ALPHAS = np.geomspace(1, 1e-8, 81)  # the levels between which a p is interpolated


class Test(NamedTuple):
    difference: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


class Rate:
    """`sum(counts) / sum(totals)`, both (speakers,). Speakers with no total are ignored."""

    def __init__(self, counts: ArrayLike, totals: ArrayLike) -> None:
        counts, totals = np.asarray(counts, dtype=float), np.asarray(totals, dtype=float)
        self.speakers, self.total = np.count_nonzero(totals), totals.sum()
        self.value = counts.sum() / self.total if self.speakers else math.nan
        if self.speakers < 2:
            return
        self.ceiling = max(1, (counts[totals > 0] / totals[totals > 0]).max())
        self.pulls = (counts - self.value * totals) / (self.total - totals)  # what leaving each out changes
        shares = totals / self.total
        weights, centred = (shares / (1 - shares)) ** 2, shares @ shares / 2 - shares
        mean = weights @ (1 + 2 * centred)
        spread = weights**2 @ (1 + 4 * centred)
        spread += 2 * weights.sum() * (weights @ centred**2) + 2 * (weights @ centred) ** 2
        self.variance = self.pulls @ self.pulls * (shares @ shares) / mean
        # With unequal speakers, Satterthwaite's degrees of freedom cover 99% and Kish's effective number 92%.
        self.freedom = np.clip(mean / math.sqrt(spread * (shares @ shares)), 1, self.speakers - 1)

    def reach(self, alpha: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """How far below and above the value the interval at each `alpha` goes.

        As in Wilson's interval, the variance grows with the rate, and is at least that of independent errors.
        Low rates are skewed by a few bad speakers whom a sample may lack, so theirs reaches further up.
        """
        dispersion = max(self.variance / self.value if self.value else 0, 1 / self.total)
        shift = stdtrit(self.freedom, np.divide(alpha, 2)) ** 2 * dispersion / 2
        half = np.sqrt(2 * shift * self.value + shift**2)
        above = half + shift * max(1, 2 * (1 - self.value))
        return half - shift, np.minimum(above, self.ceiling - self.value)

    def interval(self) -> tuple[float, float]:
        if self.speakers < 2:
            return math.nan, math.nan
        below, above = self.reach(1 - LEVEL)
        return max(0.0, float(self.value - below)), float(self.value + above)


def _apart(first: Rate, second: Rate, widening: float = 1) -> Test:
    """`first - second`, its interval, and the p at which that interval would just reach zero.

    A variance is recovered from each side of each interval (MOVER), with the correlation of shared speakers.
    """
    difference, alphas = first.value - second.value, np.append(ALPHAS, 1 - LEVEL)
    lengths = np.linalg.norm(first.pulls) * np.linalg.norm(second.pulls)
    correlation = first.pulls @ second.pulls / lengths if lengths else 0
    below, above = (
        widening * np.sqrt(np.maximum(own**2 + other**2 - 2 * correlation * own * other, 0))
        for own, other in zip(first.reach(alphas), second.reach(alphas)[::-1], strict=True)
    )
    towards_zero = np.maximum.accumulate((below if difference > 0 else above)[:-1])
    p = np.exp(np.interp(abs(difference), towards_zero, np.log(ALPHAS))) if difference else 1
    return Test(difference, difference - below[-1], difference + above[-1], float(p))


def paired(differences: np.ndarray, totals: ArrayLike, widening: float = 1) -> Test:
    """Of `sum(differences) / sum(totals)`, where each speaker's difference is between two systems' errors.

    Losses and gains are two rates, since a few speakers may have most of either.
    """
    losses, gains = (Rate(np.maximum(sign * differences, 0), totals) for sign in (1, -1))
    return _apart(losses, gains, widening) if losses.speakers > 1 else Test(losses.value - gains.value)


def gap(first: Rate, second: Rate) -> Test:
    """Both rates list the same speakers, with no total where one is not in the group."""
    enough = min(first.speakers, second.speakers) >= FEW
    return _apart(first, second) if enough else Test(first.value - second.value)
