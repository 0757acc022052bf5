"""Speakers as points in a family's vector space, to find those who sound like a test speaker."""

from collections.abc import Sequence

import numpy as np

from accent.corpus.table import Table, scored_rows
from accent.identification.backends.fitted import unit
from accent.recognition.pools import Speaker


def _by_speaker(rows: Table, vectors: np.ndarray) -> dict[str, np.ndarray]:
    keys, owner = np.unique(rows["speaker_key"], return_inverse=True)
    sums = np.zeros((len(keys), vectors.shape[1]))
    np.add.at(sums, owner, vectors * rows["seconds"][:, None])
    return dict(zip(keys.tolist(), sums / np.bincount(owner, rows["seconds"])[:, None], strict=True))


class Voices:
    """A test speaker is known only by their test rows, as in identification."""

    def __init__(self, rows: Table, vectors: np.ndarray, fold: str) -> None:
        tested = scored_rows(rows, fold)
        self.known, self.tested = _by_speaker(rows, vectors), _by_speaker(rows.where(tested), vectors[tested])

    def likeness(self, key: str, others: Sequence[Speaker]) -> dict[str, float]:
        """The cosine between that test speaker and each of the others, about the others' mean."""
        keys = [one.key for one in others if one.key in self.known]
        if not keys or key not in self.tested:
            return {}
        points = np.array([*map(self.known.__getitem__, keys), self.tested[key]])
        directions = unit(points - points[:-1].mean(axis=0))
        return dict(zip(keys, (directions[:-1] @ directions[-1]).tolist(), strict=True))
