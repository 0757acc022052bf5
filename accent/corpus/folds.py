"""Speaker-disjoint folds."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from accent.corpus.table import Table, units_of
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


def inner_folds(rows: Table, count: int, seed: int) -> np.ndarray:
    """A fold from 0 for each training row, by group or else by speaker, and balanced by accent.

    A group that has all of an accent's speakers is dealt speaker by speaker, since nothing could learn that
    accent without it. With fewer units than `count`, only the first folds are used.
    """
    _, firsts, speaker = np.unique(rows["speaker_key"], return_index=True, return_inverse=True)
    people = rows.where(firsts)
    units, accents = units_of(people), people["accent"]
    for own in [set(units[accents == accent].tolist()) for accent in np.unique(accents)]:
        if len(own) == 1:
            units = np.where(units == own.pop(), people["speaker_key"], units)
    members = defaultdict(list)
    for unit, accent in zip(units.tolist(), accents.tolist(), strict=True):
        members[unit].append((str(accent), ""))
    folds = deal(members, count, seed)
    return np.array([folds[unit] for unit in units.tolist()], dtype=int)[speaker]
