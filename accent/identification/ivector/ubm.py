"""The universal background model: its start from a codebook, an EM pass, and utterances' statistics."""

import logging

import numpy as np

from accent.identification.ivector.codebook import members
from accent.identification.ivector.features import FEATURES, Features
from accent.kaldi.archives import halved
from accent.kaldi.gmm import DiagonalGmm, moments
from accent.parallel import blocks

log = logging.getLogger(__name__)

MIN_VARIANCE = 0.001
MIN_OCCUPANCY = 10  # a Gaussian with fewer frames keeps its parameters
BLOCK_CELLS = 1 << 17  # frames by Gaussians in a block, which then stays in the processor's cache


def from_codebook(frames: np.ndarray, codes: np.ndarray) -> DiagonalGmm:
    """A Gaussian a code, with its cell's share and spread. A starved cell borrows the overall spread."""
    cells, overall = members(frames, codes), frames.var(axis=0)
    counts = np.array([max(len(cell), 1) for cell in cells])
    variances = np.array([cell.var(axis=0) if len(cell) > MIN_OCCUPANCY else overall for cell in cells])
    return DiagonalGmm(
        counts / counts.sum(), codes.astype(float), np.maximum(variances, MIN_VARIANCE, dtype=float)
    )


def _relative_likelihoods(expanded: np.ndarray, natural: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log likelihoods (frames, gaussians) below each frame's best, and that best."""
    likelihoods = expanded @ natural
    best = likelihoods.max(axis=1, keepdims=True)
    likelihoods -= best
    return likelihoods, best


def em_pass(ubm: DiagonalGmm, frames: np.ndarray) -> DiagonalGmm:
    natural, (size, width) = ubm.natural(), ubm.means.shape
    sums, objective = np.zeros((size, 2 * width + 1)), 0.0
    for block in blocks(len(frames), max(BLOCK_CELLS // size, 512)):
        expanded = moments(frames[block])
        shares, best = _relative_likelihoods(expanded, natural)
        np.exp(np.maximum(shares, -40, out=shares), out=shares)  # smaller numbers would be slow subnormals
        totals = shares.sum(axis=1, keepdims=True)
        sums += shares.T @ (expanded / totals)
        objective += float((best + np.log(totals)).sum())
    log.info("UBM log likelihood %.4f a frame over %d frames", objective / len(frames), len(frames))
    occupancy = sums[:, -1:]
    fed = occupancy > MIN_OCCUPANCY
    means = np.where(fed, sums[:, :width] / occupancy, ubm.means)
    variances = np.where(fed, sums[:, width:-1] / occupancy - means**2, ubm.variances)
    weights = np.maximum(occupancy[:, 0] / len(frames), 1e-5)
    return DiagonalGmm(weights / weights.sum(), means, np.maximum(variances, MIN_VARIANCE))


class Statistics:
    """Gives an utterance's (gaussians, 1 + features) statistics under a UBM.

    Column 0 is the occupancy; the rest are the weighted sums of frames, in units of each Gaussian's standard
    deviations. Posteriors are pruned as `gmm-global-get-post` prunes them.
    """

    def __init__(self, ubm: DiagonalGmm, recipe: Features = FEATURES) -> None:
        self.least, self.halved = recipe.min_posterior, recipe.halved
        self.natural, self.scales = ubm.natural(), (ubm.variances**-0.5).astype(np.float32)

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        size, width = self.scales.shape
        sums = np.zeros((size, 1 + width), dtype=np.float32)
        for block in blocks(len(frames), max(BLOCK_CELLS // size, 512)):
            cells, _ = _relative_likelihoods(moments(frames[block]), self.natural)
            flat = cells.reshape(-1)
            places = np.flatnonzero(flat > np.float32(np.log(self.least)))
            frame, shares = places // size, np.exp(flat[places])
            shares *= (shares >= self.least * np.bincount(frame, shares)[frame]) | (shares == 1)
            shares /= np.bincount(frame, shares)[frame]
            flat[:] = 0
            flat[places] = shares
            sums[:, 0] += np.bincount(places - frame * size, shares, minlength=size)
            sums[:, 1:] += cells.T @ frames[block]
        sums[:, 1:] *= self.scales
        return halved(sums) if self.halved else sums
