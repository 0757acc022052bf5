"""Which phones and words set each accent apart, by comparing its speakers with all the others."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import stdtr

from accent.identification.aligned.segments import DURATION, LIKENESS, Measured
from accent.identification.aligned.supervectors import common_units, unit_means

HEADER = ("accent", "word", "phone", "difference", "effect", "p", "speakers")
LEAST_SPEAKERS = 3
LISTED = 20  # phones for each accent, and as many words


def joined(rows: Sequence[Measured]) -> Measured:
    phones, words, values = zip(*rows, strict=True)
    return Measured([*itertools.chain(*phones)], [*itertools.chain(*words)], np.vstack(values))


def distinctions(speakers: Sequence[Measured], accents: np.ndarray, phones: Sequence[str]) -> Iterator[tuple]:
    """Rows under `HEADER`, the surest first within an accent. `speakers` has all of each one's segments."""
    rates = np.array([one.values[:, DURATION].mean(dtype=float) for one in speakers])[:, None, None]
    likenesses = ["more like a pause", *(f"more like {phone}" for phone in phones[1:])]
    found: dict[str, list[tuple]] = {accent: [] for accent in np.unique(accents).tolist()}
    for level, units in common_units(speakers, np.ones(len(speakers))).items():
        means = unit_means(speakers, level, units)
        lengths, likeness = means[..., DURATION] - rates, means[..., LIKENESS]
        for accent, listed in found.items():
            own = accents == accent
            # The phone that gains most probability. By effect size, a faint trace of a rare one would win.
            gainer = (_mean(likeness[own] ** 2) - _mean(likeness[~own] ** 2)).argmax(axis=1)
            values = np.dstack([lengths, -lengths, likeness[:, np.arange(len(units)), gainer]])
            effect, mine, others = effects(values[own], values[~own])
            t = effect.max(axis=1) * np.sqrt(mine * others / np.maximum(mine + others, 1))
            tests = len(found) * len(units) * (2 + len(phones))
            for unit in np.argsort(-t, kind="stable")[: min(LISTED, np.sum(t > 0))]:
                word, phone, nth = units[unit].split() if level == "words" else ("", units[unit], "1")
                like = "closer to the baseline" if phones[gainer[unit]] == phone else likenesses[gainer[unit]]
                difference = ("longer", "shorter", like)[effect[unit].argmax()]
                p = min(1, tests * stdtr(mine[unit] + others[unit] - 2, -t[unit]))
                figures = round(float(effect[unit].max()), 2), float(f"{p:.2g}"), int(mine[unit])
                name = phone if nth == "1" else f"{phone} ({nth})"
                listed.append((-t[unit], accent, word, name, difference, *figures))
    return (row[1:] for listed in found.values() for row in sorted(listed))


def effects(own: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cohen's d between two groups' (speakers, units, measures), and each unit's speakers in either."""
    first, second = (np.sum(~np.isnan(group[..., 0]), axis=0) for group in (own, others))
    squares = sum(np.nansum((group - _mean(group)) ** 2, axis=0) for group in (own, others))
    deviation = np.sqrt(squares / np.maximum(first + second - 2, 1)[:, None]) + 1e-6
    enough = np.minimum(first, second) >= LEAST_SPEAKERS
    return enough[:, None] * (_mean(own) - _mean(others)) / deviation, first, second


def _mean(values: np.ndarray) -> np.ndarray:
    return np.nansum(values, axis=0) / np.maximum(np.sum(~np.isnan(values), axis=0), 1)
