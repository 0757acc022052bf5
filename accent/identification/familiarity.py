"""Whether speech is like any accent that a model knows.

Distance from the training vectors measures the room and the length. So a ridge first maps a vector to a score
for each accent. There, known speech is nearer to one accent than to all of them together (a relative
Mahalanobis distance). Familiarity is the share of held-out training speech, of about the same length,
for which that holds less clearly.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.identification.backends.fitted import unit
from accent.identification.fusion.model import lengths_of, shares
from accent.identification.ridge import standardiser
from accent.identification.rows import Rows

FILE = "familiarity.npz"
THRESHOLD = 0.04  # so that, with the error of the estimate, at most 5% of known speech falls below it
MOST_ROWS = 1200  # whole rows, and as many clips
PENALTY, SHRINKAGE = 0.05, 0.3
LEVELS = np.linspace(0, 1, 201)


def _forms(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of all rows and of each accent; and the precisions around the first and around the others."""
    weights, identity = weights + 1e-9, np.eye(scores.shape[1])
    masses = np.vstack([weights, identity[labels].T * weights + 1e-12 * weights])
    means = masses @ scores / masses.sum(axis=1, keepdims=True)
    overall, within = (
        (it.T * weights) @ it / weights.sum() for it in (scores - means[0], scores - means[1 + labels])
    )
    floor = (SHRINKAGE * within.diagonal().mean() + 1e-9) * identity
    return means, np.linalg.inv([overall + floor, within + floor])


def _nearness(scores: np.ndarray, means: np.ndarray, precisions: np.ndarray) -> np.ndarray:
    def distances(centres: np.ndarray, precision: np.ndarray) -> np.ndarray:
        mapped = centres @ precision
        return (
            ((scores @ precision) * scores).sum(1, keepdims=True)
            - 2 * scores @ mapped.T
            + (mapped * centres).sum(1)
        )

    return distances(means[:1], precisions[0])[:, 0] - distances(means[1:], precisions[1]).min(axis=1)


@dataclass(frozen=True)
class Familiarity:
    mean: np.ndarray  # (dimensions,)
    scale: np.ndarray  # (dimensions,)
    weights: np.ndarray  # (dimensions, accents)
    lengths: np.ndarray  # (lengths,) seconds of speech, for each of which there are:
    means: np.ndarray  # (lengths, 1 + accents, accents)
    precisions: np.ndarray  # (lengths, 2, accents, accents)
    quantiles: np.ndarray  # (lengths, LEVELS) of the held-out rows' nearness
    speakers: np.ndarray  # (lengths,) behind those quantiles
    threshold: np.ndarray

    def __call__(self, vectors: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """From 0 to 1 for each row. Few speakers cannot show that a row is rare, so they set a floor."""
        scores, found = unit((vectors - self.mean) * self.scale) @ self.weights, np.zeros(len(vectors))
        for at, share in enumerate(shares(self.lengths.tolist(), seconds)):
            nearness = _nearness(scores, self.means[at], self.precisions[at])
            below = np.interp(nearness, self.quantiles[at], np.linspace(0, 1, self.quantiles.shape[1]))
            found += share * (1 + self.speakers[at] * below) / (1 + self.speakers[at])
        return found

    def save(self, folder: Path) -> None:
        np.savez(folder / FILE, allow_pickle=False, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> Familiarity:
        with np.load(folder / FILE) as file:
            return cls(**file)


class Learner:
    """One inverse gives the ridge of any subset of the rows, so leaving an accent out costs little."""

    def __init__(self, vectors: np.ndarray, rows: Rows) -> None:
        self.rows, vectors = rows, vectors.astype(np.float32)
        self.mean, self.scale = standardiser(vectors, rows.weights)
        # At unit length, since an extractor leaves new speakers' vectors shorter than its own speakers'.
        self.points = unit((vectors - self.mean) * self.scale)
        self.gram = (self.points @ self.points.T).astype(float)
        self.inverse = np.linalg.inv(
            self.gram + 1 + np.diag(PENALTY / rows.weights)
        )  # the 1 is for the offsets
        self.duals = self.inverse @ np.eye(len(rows.accents))[rows.labels]

    def _duals(self, without: np.ndarray) -> np.ndarray:
        block = self.inverse[np.ix_(without, without)]
        return self.duals - self.inverse[:, without] @ np.linalg.solve(block, self.duals[without])

    def fit(self, unknown: int | None = None) -> Familiarity:
        """As if the accent with that number were not in the corpus."""
        known, others = self.rows.labels != unknown, np.arange(len(self.rows.accents)) != unknown
        rows, places, duals = self.rows.where(known), np.flatnonzero(known), self._duals(~known)[:, others]

        def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
            own = self._duals(~np.isin(np.arange(len(known)), places[seen]))[:, others]
            return self.gram[places[held]] @ own + own.sum(axis=0) - duals.sum(axis=0)

        scores, labels = rows.out_of_sample(held_out), (np.cumsum(others) - 1)[rows.labels]
        lengths, found = lengths_of(rows.seconds, rows.whole), []
        for share in shares(lengths, rows.seconds):
            mass = share * rows.weights

            def nearness(seen: np.ndarray, held: np.ndarray, mass: np.ndarray = mass) -> np.ndarray:
                return _nearness(scores[held], *_forms(scores, labels, mass * seen + 1e-6 * seen))

            quantiles = np.quantile(
                rows.out_of_sample(nearness), LEVELS, weights=mass + 1e-12, method="inverted_cdf"
            )
            found.append(
                (*_forms(scores, labels, mass), quantiles, len(set(rows.speakers[share > 0.25].tolist())))
            )
        weights = self.points.T @ duals.astype(np.float32)
        parts = [np.array(it) for it in (lengths, *zip(*found, strict=True), THRESHOLD)]
        return Familiarity(self.mean, self.scale, weights, *parts)
