"""Length normalisation and the four linear projections. All work with more dimensions than rows."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from accent.corpus.sampling import spread_rows
from accent.corpus.table import speaker_weights
from accent.identification.backends.base import Labelled, Supervised
from accent.identification.backends.fitted import unit
from accent.identification.backends.scatter import SHRINKAGE, Scatter, discriminants, roughness, shrunk, solve

NCA_ROWS = 600


class LengthNormaliser(TransformerMixin, BaseEstimator):
    """Centres vectors on the training speakers' mean, and scales each to unit length."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, speakers: ArrayLike | None = None) -> Self:
        weights = None if speakers is None else speaker_weights(np.asarray(speakers))
        self.centre_ = np.average(validate_data(self, X, dtype=np.float64), axis=0, weights=weights)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return unit(validate_data(self, X, dtype=np.float64, reset=False) - self.centre_)


class Projection(TransformerMixin, Supervised):
    """Maps (rows, dim) to (rows, classes - 1) by `(X - centre_) @ directions_`."""

    def fit(self, X: ArrayLike, y: ArrayLike, speakers: ArrayLike | None = None) -> Self:
        data = self._labelled(X, y, speakers)
        scatter = data.scatter()
        self.centre_, self.directions_ = scatter.centre, self._directions(data, scatter)
        return self

    def _directions(self, data: Labelled, scatter: Scatter) -> np.ndarray:
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> np.ndarray:
        return (self._vectors(X) - self.centre_) @ self.directions_


class LDA(Projection):
    """Fisher's discriminants. `shrinkage` keeps a singular within-class covariance invertible."""

    def __init__(self, shrinkage: float = SHRINKAGE) -> None:
        self.shrinkage = shrinkage

    def _directions(self, data: Labelled, scatter: Scatter) -> np.ndarray:
        return self.directions(scatter)

    def directions(self, scatter: Scatter) -> np.ndarray:
        return discriminants(scatter.means - scatter.centre, shrunk(scatter.within, self.shrinkage))


class RLDA(Projection):
    """Friedman's regularised discriminant analysis, read as a projection.

    Each class has its own covariance, drawn toward the common one by `pooling` and toward a sphere by
    `shrinkage` (his lambda and gamma). It gives the direction that best parts that class from the centre.
    The projection is Fisher's, within the span of those directions. With `pooling=1` it is `LDA`.
    """

    def __init__(self, pooling: float = 0.5, shrinkage: float = 0.3) -> None:
        self.pooling, self.shrinkage = pooling, shrinkage

    def _directions(self, data: Labelled, scatter: Scatter) -> np.ndarray:
        offsets, total = scatter.means - scatter.centre, scatter.counts.sum()
        pooled, columns = self.pooling * total * scatter.within, []
        for label, count in enumerate(scatter.counts):
            own = data.labels == label
            residuals = data.vectors[own] - scatter.means[label]
            residuals *= np.sqrt((1 - self.pooling) * data.weights[own, None])
            covariance = (residuals.T @ residuals + pooled) / (
                (1 - self.pooling) * count + self.pooling * total
            )
            columns.append(solve(shrunk(covariance, self.shrinkage), offsets[label]))
        span = np.linalg.qr(np.column_stack(columns)).Q
        return span @ discriminants(offsets @ span, span.T @ shrunk(scatter.within, self.shrinkage) @ span)


class SDA(Projection):
    """Cai, He and Han's semi-supervised discriminant analysis.

    It is LDA with a penalty, weighed by `smoothing`, on directions that part a vector from its nearest
    `neighbours`. The neighbour graph joins the training vectors and any `unlabelled` ones.
    """

    def __init__(self, smoothing: float = 0.1, neighbours: int = 5, shrinkage: float = SHRINKAGE) -> None:
        self.smoothing, self.neighbours, self.shrinkage = smoothing, neighbours, shrinkage

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        speakers: ArrayLike | None = None,
        unlabelled: ArrayLike | None = None,
    ) -> Self:
        data = self._labelled(X, y, speakers)
        vectors, voices = data.vectors, np.unique(data.speakers, return_inverse=True)[1]
        if unlabelled is not None:
            vectors = np.vstack([vectors, unlabelled])
            voices = np.concatenate([voices, np.arange(len(voices), len(vectors))])
        scatter = data.scatter()
        self.centre_ = scatter.centre
        self.directions_ = self.directions(scatter, roughness(vectors, voices, self.neighbours))
        return self

    def directions(self, scatter: Scatter, penalty: np.ndarray) -> np.ndarray:
        covariance = shrunk(scatter.within + self.smoothing * penalty, self.shrinkage)
        return discriminants(scatter.means - scatter.centre, covariance)


def neighbour_loss(
    projected: np.ndarray, same_class: np.ndarray, barred: np.ndarray
) -> tuple[float, np.ndarray]:
    """Minus the mean chance that a row's randomly drawn neighbour has its class, and the gradient.

    `barred` (rows, rows) is -inf for the pairs that cannot be neighbours and 0 for the rest.
    """
    chances = 2 * projected @ projected.T - np.sum(projected**2, axis=1) + barred
    chances -= chances.max(axis=1, keepdims=True)
    np.exp(np.maximum(chances, -40, out=chances), out=chances)
    chances /= chances.sum(axis=1, keepdims=True)
    right = np.einsum("ij,ij->i", chances, same_class)
    chances *= same_class - right[:, None]
    gradient = chances.sum(axis=0)[:, None] * projected - chances @ projected - chances.T @ projected
    return -float(right.mean()), 2 * gradient / len(projected)


class NCA(Projection):
    """Goldberger, Roweis, Hinton and Salakhutdinov's neighbourhood component analysis, started from LDA.

    A row's neighbours come from other speakers. At most `NCA_ROWS` rows, spread over classes and speakers,
    take part in the search.
    """

    def __init__(self, max_iter: int = 10, shrinkage: float = 0.5) -> None:
        self.max_iter, self.shrinkage = max_iter, shrinkage

    def _directions(self, data: Labelled, scatter: Scatter) -> np.ndarray:
        start = LDA(self.shrinkage).directions(scatter)
        rows = spread_rows(data.labels, data.speakers, NCA_ROWS)
        vectors, labels, speakers = (
            data.vectors[rows] - scatter.centre,
            data.labels[rows],
            data.speakers[rows],
        )
        # Rows lie about one apart, so that the draw of a neighbour is neither certain nor blind.
        start /= max(np.sqrt(np.mean(np.sum((vectors @ start) ** 2, axis=1))), 1e-9)
        scale = max(float(np.linalg.norm(start)), 1e-9)
        vectors = (vectors * scale).astype(np.float32)
        same_class = (labels[:, None] == labels).astype(np.float32)
        barred = np.float32(-1e9) * (speakers[:, None] == speakers)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            directions = flat.reshape(start.shape).astype(np.float32)
            value, gradient = neighbour_loss(vectors @ directions, same_class, barred)
            return value, (vectors.T @ gradient).ravel().astype(float)

        found = minimize(
            loss, start.ravel() / scale, jac=True, method="L-BFGS-B", options={"maxiter": self.max_iter}
        )
        self.n_iter_ = max(1, found.nit)
        return found.x.reshape(start.shape) * scale
