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
    targets = np.eye(len(rows.accents), dtype=np.float32)[rows.labels]
    solve = _between_rows if len(points) < points.shape[1] else _between_columns
    weights, inner = solve(points, targets, rows, penalties)
    ridge = Ridge(mean, weights[:-1] * scale[:, None, None], weights[-1], penalties)
    return ridge, inner


def _factor(gram: np.ndarray, penalty: float) -> np.ndarray:
    """The lower Cholesky factor of a symmetric matrix with the penalty on its diagonal."""
    from scipy.linalg import cholesky  # slow to import

    (raised := gram.copy()).flat[:: len(gram) + 1] += penalty
    return cholesky(raised.T, lower=True, overwrite_a=True, check_finite=False)


def _between_columns(
    points: np.ndarray, targets: np.ndarray, rows: Rows, penalties: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and the scores out of sample. An inner fold's scatter is taken from that of all rows."""
    from scipy.linalg import cho_solve

    roots = np.sqrt(rows.weights, dtype=np.float32)[:, None]

    def scatter(mask: np.ndarray) -> np.ndarray:
        places, total = np.flatnonzero(mask), np.zeros((points.shape[1],) * 2)
        for block in blocks(len(places), BLOCK):
            weighted = points[places[block]] * roots[places[block]]
            total += weighted.T @ weighted
        return total

    def fit(seen: np.ndarray) -> np.ndarray:
        own, right = gram - scatter(~seen), points.T @ (targets * roots**2 * seen[:, None])
        solved = [cho_solve((_factor(own, it), True), right, check_finite=False) for it in penalties]
        return np.stack(solved, axis=1, dtype=np.float32)

    gram = scatter(everyone := np.ones(len(points), bool))
    return fit(everyone), rows.out_of_sample(lambda seen, held: np.tensordot(points[held], fit(seen), axes=1))


def _between_rows(
    points: np.ndarray, targets: np.ndarray, rows: Rows, penalties: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The same for few rows. One inverse gives each inner fold's errors as if it had been left out."""
    from scipy.linalg import cho_solve, lapack

    roots = np.sqrt(rows.weights, dtype=np.float32)[:, None]
    gram = roots * (points @ points.T) * roots.T

    def fit(penalty: float) -> tuple[np.ndarray, np.ndarray]:
        inverse = lapack.strtri(_factor(gram, penalty), lower=True, overwrite_c=True)[0]
        shares = inverse.T @ (inverse @ (roots * targets))

        def errors(_: np.ndarray, held: np.ndarray) -> np.ndarray:
            own = inverse[:, held]
            return cho_solve((_factor(own.T @ own, 0), True), shares[held], check_finite=False)

        return points.T @ (roots * shares), targets - rows.out_of_sample(errors) / roots

    weights, inner = zip(*map(fit, penalties), strict=True)
    return np.stack(weights, axis=1), np.stack(inner, axis=1)
