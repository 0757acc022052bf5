"""The linear algebra of discriminant analysis, on statistics that add up over rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from accent.corpus.sampling import spread_rows
from accent.identification.backends.fitted import Templates, unit

SHRINKAGE = 0.2
GRAPH_ROWS = 2000


@dataclass(frozen=True)
class Scatter:
    """Weighted moments of labelled vectors. Subtracting a speaker's moments leaves that speaker out."""

    counts: np.ndarray  # (classes,)
    sums: np.ndarray  # (classes, dim)
    squares: np.ndarray  # (dim, dim)

    @classmethod
    def of(cls, vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray, classes: int) -> Scatter:
        membership = (labels == np.arange(classes)[:, None]) * weights
        scaled = vectors * np.sqrt(weights)[:, None]
        return cls(membership.sum(axis=1), membership @ vectors, scaled.T @ scaled)

    def __sub__(self, other: Scatter) -> Scatter:
        return Scatter(self.counts - other.counts, self.sums - other.sums, self.squares - other.squares)

    @cached_property
    def present(self) -> np.ndarray:
        return np.flatnonzero(self.counts > 1e-9)

    @cached_property
    def means(self) -> np.ndarray:
        """(classes that are present, dim)"""
        return self.sums[self.present] / self.counts[self.present, None]

    @cached_property
    def centre(self) -> np.ndarray:
        """The middle of the class means: a class counts the same however many speakers it has."""
        return self.means.mean(axis=0)

    @cached_property
    def within(self) -> np.ndarray:
        return (self.squares - self.sums[self.present].T @ self.means) / self.counts.sum()


def shrunk(covariance: np.ndarray, shrinkage: float) -> np.ndarray:
    """Drawn toward a sphere of the same mean variance, which makes it invertible."""
    result = (1 - shrinkage) * covariance
    variance = np.trace(covariance) / len(covariance)
    result[np.diag_indices(len(result))] += max(shrinkage * variance, 1e-9)
    return result


def solve(covariance: np.ndarray, right: np.ndarray) -> np.ndarray:
    return cho_solve(cho_factor(covariance, check_finite=False), right, check_finite=False)


def discriminants(offsets: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The (dim, classes - 1) directions along which centred class means spread most against `covariance`.

    They are the leading generalised eigenvectors, scaled to make the covariance white. The problem is solved
    in the span of the (classes, dim) `offsets`, so it needs no decomposition of a (dim, dim) matrix.
    """
    solved = solve(covariance, offsets.T)
    ratios, mixtures = np.linalg.eigh(offsets @ solved)
    keep = np.arange(len(ratios))[::-1][: max(1, min(len(offsets) - 1, len(covariance)))]
    useful = ratios[keep] > 1e-10 * ratios[-1]
    return solved @ mixtures[:, keep] * (useful / np.sqrt(np.maximum(ratios[keep], 1e-30)))


def linear_templates(scatter: Scatter, shrinkage: float) -> Templates:
    """The log likelihoods, up to a constant, of Gaussian classes with one covariance."""
    weights = solve(shrunk(scatter.within, shrinkage), scatter.means.T).T
    return Templates(weights, -0.5 * np.sum(weights * scatter.means, axis=1), scatter.present)


def roughness(vectors: np.ndarray, speakers: np.ndarray, neighbours: int) -> np.ndarray:
    """Half the covariance of the differences between each vector and its nearest from other speakers.

    This is X'LX for the Laplacian L of the neighbour graph, divided by the sum of the degrees.
    """
    rows = spread_rows(np.zeros(len(vectors)), speakers, GRAPH_ROWS)
    vectors, same = vectors[rows], speakers[rows, None] == speakers[rows]
    directions = unit(vectors).astype(np.float32)
    distances = np.where(same, np.inf, -directions @ directions.T)
    nearest = np.argpartition(distances, min(neighbours, len(rows)) - 1, axis=1)[:, :neighbours]
    graph = np.zeros_like(same)
    np.put_along_axis(graph, nearest, True, axis=1)
    adjacency = csr_array((graph | graph.T) & ~same, dtype=float)
    degrees = adjacency.sum(axis=1)
    return vectors.T @ (degrees[:, None] * vectors - adjacency @ vectors) / max(degrees.sum(), 1)
