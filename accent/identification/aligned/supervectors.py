"""Supervectors and ACCDIST tables, with segments told apart by word or by phone alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from accent.identification.aligned.segments import CEPSTRA, DURATION, LIKENESS, SPECTRA, Measured

LEVELS = ("phones", "words")
LEAST_SHARE = 0.05  # of the speech that must have a unit
MOST_UNITS = 300
MOST_DISTANCES = 10**8  # in all rows' tables together

Units = dict[str, list[str]]  # for each level


def common_units(measured: Sequence[Measured], weights: np.ndarray) -> Units:
    """The phones, and the phones of words, that enough of the rows have in common."""
    most, units = min(MOST_UNITS, int((2 * MOST_DISTANCES / len(measured)) ** 0.5)), {}
    for level in LEVELS:
        shares: dict[str, float] = defaultdict(float)
        for one, weight in zip(measured, (weights / weights.sum()).tolist(), strict=True):
            for unit in set(getattr(one, level)):
                shares[unit] += weight
        common = sorted(
            (unit for unit in shares if shares[unit] >= LEAST_SHARE), key=lambda u: (-shares[u], u)
        )
        if len(common) > 2:
            units[level] = sorted(common[:most])
    return units


def unit_means(measured: Sequence[Measured], level: str, units: Sequence[str]) -> np.ndarray:
    """(rows, units, measures), with NaN where a row lacks a unit."""
    place = {unit: number for number, unit in enumerate(units)}
    means = np.empty((len(measured), len(units), measured[0].values.shape[1]), np.float32)
    for row, one in enumerate(measured):
        places = np.array([place.get(unit, len(units)) for unit in getattr(one, level)])
        sums = np.zeros((len(units) + 1, means.shape[2]), np.float32)
        np.add.at(sums, places, one.values.astype(np.float32))
        counts = np.bincount(places, minlength=len(sums))
        means[row] = (sums / np.where(counts, counts, np.nan)[:, None])[:-1]
    return means


def accdist(points: np.ndarray) -> np.ndarray:
    """The distance between every two units of (units, cepstra), standardised so that products correlate."""
    squares = np.square(points).sum(axis=1)
    table = (squares + squares[:, None] - 2 * points @ points.T)[~np.tri(len(points), dtype=bool)]
    distances = np.sqrt(np.maximum(table, 0))
    known = distances[~np.isnan(distances)]
    return (distances - known.mean()) / (known.std() + 1e-6) if len(known) > 1 else distances * np.nan


def supervectors(measured: Sequence[Measured], units: Units) -> Iterator[tuple[str, np.ndarray]]:
    """Each one's name, and its (rows, dimensions)."""
    for level, own in units.items():
        means = unit_means(measured, level, own)
        for name, columns in (("spectra", SPECTRA), ("durations", DURATION), ("likeness", LIKENESS)):
            yield f"aligned/{level}/{name}", means[..., columns].reshape(len(means), -1)
        whole = means[..., SPECTRA].reshape(len(means), len(own), 2, CEPSTRA).mean(axis=2)
        yield f"aligned/{level}/accdist", np.array([accdist(points) for points in whole])


def shared_words(measured: Sequence[Measured], units: Units) -> np.ndarray:
    """How many of the word units each row has."""
    known = set(units.get("words", ()))
    return np.array([len(known.intersection(one.words)) for one in measured])
