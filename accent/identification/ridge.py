"""Ridge regression on accent indicators: the linear classifier of the encoder and aligned families."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from accent.identification.rows import Rows
from accent.parallel import blocks

# Against vectors of unit mean length and a weight of 1 a speaker. Fusion mixes the two on inner scores.
PENALTIES = (0.1, 1.0)
BLOCK = 4096


@dataclass(frozen=True)
class Ridge:
    mean: np.ndarray  # (dimensions,) which also stands in for a missing value
    weights: np.ndarray  # (dimensions, penalties, accents)
    offsets: np.ndarray  # (penalties, accents)
    penalties: tuple[float, ...] = (0.1, 1.0)  # the default is format 1's

    def score(self, vectors: np.ndarray) -> np.ndarray:
        """(rows, penalties, accents), from (rows, dimensions) with NaN for what is missing."""
        return np.tensordot(np.nan_to_num(vectors - self.mean), self.weights, axes=1) + self.offsets


def members(ridges: Mapping[str, Ridge], scores: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each ridge's scores at each of its penalties, by the names under which they are fused."""
    return {
        f"{name}/{penalty}": own[:, place]
        for name, own in scores.items()
        for place, penalty in enumerate(ridges[name].penalties)
    }


def spread(vectors: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean and deviation of each column, over the rows that have it.

    A row that lacks a column adds the typical variance, or two rows that happen to agree would blow it up.
    """
    mass = np.maximum(np.einsum("n,nd->d", weights, ~np.isnan(vectors)), 1e-9)
    mean = (np.einsum("n,nd->d", weights, np.nan_to_num(vectors)) / mass).astype(np.float32)
    squares = np.einsum("n,nd->d", weights, np.nan_to_num(vectors - mean) ** 2)
    lacking = np.maximum(weights.sum() - mass, 0) * (squares > 1e-9)
    return mean, np.sqrt((squares + lacking * squares.sum() / mass.sum()) / weights.sum())


def standardiser(
    vectors: np.ndarray, weights: np.ndarray, each: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and factors that give the vectors unit mean length and `each` column an equal part in it."""
    mean, deviation = spread(vectors, weights)
    if not each:
        deviation[:] = np.sqrt(np.mean(deviation**2))
    varies = deviation > 1e-6 * (1 + np.abs(mean))
    return mean, (varies / np.where(varies, deviation, 1) / np.sqrt(max(varies.sum(), 1))).astype(np.float32)


def train(
    vectors: np.ndarray, rows: Rows, standardise: bool = True, penalties: tuple[float, ...] = PENALTIES
) -> tuple[Ridge, np.ndarray]:
    """The classifier of the training rows, and (rows, penalties, accents) scores that are out of sample.

    `vectors` is (rows, dimensions), with NaN for what is missing. Columns that are on one scale already
    should not be standardised, which would blow up those that hardly vary.
    """
    training = vectors.astype(np.float32, copy=False)
    mean, scale = standardiser(training, rows.weights, standardise)
    points = np.ones((len(training), len(mean) + 1), np.float32)  # the last column carries the offsets
    points[:, :-1] = np.nan_to_num((training - mean) * scale, copy=False)
    targets = np.eye(len(rows.accents))[rows.labels]
    roots = np.sqrt(rows.weights)[:, None]

    def solve(gram: np.ndarray, right: np.ndarray) -> np.ndarray:
        from scipy.linalg import cho_factor, cho_solve  # slow to import

        factors = (
            cho_factor(gram + penalty * np.eye(len(gram)), overwrite_a=True, check_finite=False)
            for penalty in penalties
        )
        return np.stack([cho_solve(factor, right, check_finite=False) for factor in factors], axis=1)

    def scatter(mask: np.ndarray) -> np.ndarray:
        places, total = np.flatnonzero(mask), np.zeros((points.shape[1],) * 2)
        for block in blocks(len(places), BLOCK):
            weighted = points[places[block]] * roots[places[block]].astype(np.float32)
            total += weighted.T @ weighted
        return total

    # One product serves every inner fold: between rows if they are fewer, or else between dimensions.
    everyone, dual = np.ones(len(points), bool), len(points) < points.shape[1]
    gram = roots * (points @ points.T) * roots.T if dual else scatter(everyone)

    def fit(seen: np.ndarray) -> np.ndarray:
        if not dual:
            right = points.T @ (targets * (rows.weights * seen)[:, None]).astype(np.float32)
            return solve(gram - scatter(~seen), right)
        shares = roots[seen, None] * solve(gram[np.ix_(seen, seen)], (roots * targets)[seen])
        return np.tensordot(points[seen].T, shares.astype(np.float32), axes=1)

    inner = rows.out_of_sample(lambda seen, held: np.tensordot(points[held], fit(seen), axes=1))
    weights = fit(everyone).astype(np.float32)
    ridge = Ridge(mean, weights[:-1] * scale[:, None, None], weights[-1], penalties)
    return ridge, inner
