"""Kaldi's extractor training and extraction, as float32 linear algebra on blocks of utterances.

Symmetric matrices are kept in LAPACK's rectangular full packed form. It has half the size, so one matrix
product makes the precisions of a whole block, and Cholesky runs on it in place.
"""

import itertools
import logging
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg import blas, lapack

from accent.identification.ivector.extractor import Extractor
from accent.identification.ivector.ubm import MIN_OCCUPANCY

log = logging.getLogger(__name__)

BLOCK = 256


def _add_gram(packed: np.ndarray, rows: np.ndarray) -> None:
    """Add `rows.T @ rows` to a packed matrix."""
    lapack.ssfrk(rows.shape[1], len(rows), 1.0, rows.T, 1.0, packed, overwrite_c=True)


def _solve(packed: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`rows @ inverse(packed)`. Leaves the Cholesky factor in `packed`."""
    dim = rows.shape[1]
    if lapack.spftrf(dim, packed, overwrite_a=True)[1]:
        raise np.linalg.LinAlgError("an i-vector covariance is not positive definite")
    return lapack.spftrs(dim, packed, rows.T)[0].T


def _posteriors(
    extractor: Extractor, statistics: Iterable[np.ndarray]
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float]]:
    """For each block: occupancies, frame sums, posterior means, factors of the precisions, and the
    part of the log likelihood that the model can change."""
    size, _, dim = extractor.total_variability.shape
    identity = lapack.strttf(np.eye(dim, dtype=np.float32))[0]
    diagonal = np.flatnonzero(identity)
    quadratics = np.zeros((size, len(identity)), dtype=np.float32)
    for quadratic, projection in zip(quadratics, extractor.total_variability, strict=True):
        _add_gram(quadratic, projection)
    remaining = iter(statistics)
    while block := list(itertools.islice(remaining, BLOCK)):
        occupancy = np.stack([each[:, 0] for each in block])
        sums = np.stack([each[:, 1:] for each in block]).reshape(len(block), -1)
        precisions = occupancy @ quadratics
        precisions[:, diagonal] += 1
        linear = sums @ extractor.total_variability.reshape(-1, dim)
        linear[:, 0] += extractor.offset
        means = np.concatenate([_solve(*pair) for pair in zip(precisions, linear[:, None], strict=True)])
        fit = np.sum(means * linear, dtype=float) - len(block) * extractor.offset**2
        yield occupancy, sums, means, precisions, fit / 2 - np.log(precisions[:, diagonal]).sum(dtype=float)


def extract(extractor: Extractor, statistics: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The i-vector of each utterance's statistics. Like Kaldi's, it has the prior's mean taken off."""
    for _, _, means, _, _ in _posteriors(extractor, statistics):
        means[:, 0] -= extractor.offset
        yield from means


def em_pass(extractor: Extractor, statistics: Iterable[np.ndarray]) -> Extractor:
    """One EM update, then minimum divergence: what `ivector-extractor-acc-stats` and `-est` do."""
    size, width, dim = extractor.total_variability.shape
    scatters = np.zeros((size, dim * (dim + 1) // 2), dtype=np.float32)
    crossed = np.zeros((size * width, dim), dtype=np.float32)
    totals, covariance_sum = np.zeros(size), np.zeros(scatters.shape[1])
    count, first, second, objective = 0, np.zeros(dim), np.zeros((dim, dim)), 0.0
    for occupancy, sums, means, factors, likelihood in _posteriors(extractor, statistics):
        for packed, mean in zip(factors, means, strict=True):
            lapack.spftri(dim, packed, overwrite_a=True)
            covariance_sum += packed
            _add_gram(packed, mean[None])
        blas.sgemm(1.0, factors.T, occupancy.T, 1.0, scatters.T, trans_b=True, overwrite_c=True)
        blas.sgemm(1.0, means.T, sums.T, 1.0, crossed.T, trans_b=True, overwrite_c=True)
        exact = means.astype(float)  # the offset would swamp the variances in single precision
        count, first, second = count + len(means), first + exact.sum(axis=0), second + exact.T @ exact
        totals += occupancy.sum(axis=0)
        objective += likelihood
    log.info("Extractor objective %.4f a frame over %d utterances", objective / totals.sum(), count)

    updated = crossed.reshape(size, width, dim)
    for gaussian, total in enumerate(totals):
        starved = total < MIN_OCCUPANCY
        updated[gaussian] = (
            extractor.total_variability[gaussian]
            if starved
            else _solve(scatters[gaussian], updated[gaussian])
        )
    upper = lapack.dtfttr(dim, covariance_sum)[0]
    second += np.triu(upper) + np.triu(upper, 1).T
    mean = first / count
    return _minimum_divergence(updated, mean, second / count - np.outer(mean, mean))


def _minimum_divergence(total_variability: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> Extractor:
    """The same model in coordinates where i-vectors have unit covariance and their mean is on axis 0."""
    # With the axes reversed, the factor leaves axis 0 almost where it is.
    root = np.linalg.cholesky(covariance[::-1, ::-1])[::-1, ::-1]
    white_mean = np.linalg.solve(root, mean)
    offset = float(np.linalg.norm(white_mean))
    normal = white_mean / offset
    normal[0] += 1
    turn = 2 * np.outer(normal, normal) / (normal @ normal) - np.eye(len(mean))  # takes axis 0 to the mean
    flat = total_variability.reshape(-1, len(mean)) @ (root @ turn).astype(np.float32)
    return Extractor(flat.reshape(total_variability.shape), offset)
