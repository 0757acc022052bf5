"""Speakers as points in a family's vector space, to find those who sound like a test speaker."""

import functools

import numpy as np

from accent.corpus.table import Table, scored_rows
from accent.identification.backends.fitted import unit
from accent.identification.scores import by_speaker
from accent.recognition.pools import Pool


def _means(rows: Table, vectors: np.ndarray) -> dict[str, np.ndarray]:
    means = by_speaker(vectors, rows["speaker_key"], rows["seconds"])
    return dict(zip(np.unique(rows["speaker_key"]).tolist(), means, strict=True))


class Voices:
    """A test speaker is known only by their test rows, as in identification."""

    def __init__(self, rows: Table, vectors: np.ndarray, fold: str) -> None:
        tested = scored_rows(rows, fold)
        self.known, self.tested = _means(rows, vectors), _means(rows.where(tested), vectors[tested])
        self.space = functools.lru_cache(1)(self._space)

    def _space(self, pool: Pool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        keys = [one.key for one in pool.speakers if one.key in self.known and one.key in pool.seconds]
        points = np.reshape([self.known[key] for key in keys], (-1, len(next(iter(self.known.values())))))
        centre = points.sum(axis=0) / max(len(keys), 1)
        return np.array(keys), centre, unit(points - centre)

    def ranked(self, key: str, pool: Pool) -> np.ndarray:
        """The keys of the pool's speakers, by their cosine with that test speaker about their own mean."""
        keys, centre, directions = self.space(pool)
        if key not in self.tested:
            return keys[:0]
        return keys[np.argsort(directions @ (centre - self.tested[key]), kind="stable")]
