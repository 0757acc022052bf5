"""Speaker-disjoint folds."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from accent.files import digest


def deal(units: dict[str, list[tuple[str, str]]], count: int, seed: int) -> dict[str, int]:
    """A fold for each unit (a speaker or a group), given the accent and gender of each of its speakers.

    Large units go first, each to the fold that has least of its accents, then of its accents and genders,
    then of everyone. Single speakers thus end up balanced to within one in each accent.
    """
    filled: dict[Hashable, list[int]] = defaultdict(lambda: [0] * count)
    folds = {}
    for unit in sorted(
        units, key=lambda name: (-len(units[name]), sorted(units[name]), digest([seed, name]))
    ):
        members = units[unit]
        strata: list[Sequence[Hashable]] = [
            [accent for accent, _ in members],
            members,
            [None] * len(members),
            [(None, gender) for _, gender in members],
        ]
        loads = [[sum(filled[cell][fold] for cell in cells) for cells in strata] for fold in range(count)]
        folds[unit] = loads.index(min(loads))
        for cell, number in Counter(cell for cells in strata for cell in cells).items():
            filled[cell][folds[unit]] += number
    return folds


def inner_folds(speakers: ArrayLike, accents: ArrayLike, count: int, seed: int) -> np.ndarray:
    """A fold from 0 for each training row, by `speaker_key` and balanced by accent.

    With fewer speakers than `count`, only the first folds are used.
    """
    names, labels = np.asarray(speakers).tolist(), np.asarray(accents).tolist()
    folds = deal({name: [(str(label), "")] for name, label in zip(names, labels, strict=True)}, count, seed)
    return np.array([folds[name] for name in names], dtype=int)
