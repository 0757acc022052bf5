"""Adaptation beyond the papers' MLLR: MAP of the means, and changes to the variances."""

from dataclasses import replace

import numpy as np

from accent.acoustic.counts import Counts
from accent.acoustic.mllr import RegressionTree
from accent.kaldi.acoustic import AcousticModel


def map_means(model: AcousticModel, counts: Counts, prior_frames: float) -> AcousticModel:
    """Move each mean toward its own frames, as if `prior_frames` had confirmed where it is."""
    means, (occupancy, sums, _) = model.gaussians.means.copy(), counts.split()
    means[counts.gaussians] = (prior_frames * means[counts.gaussians] + sums) / (prior_frames + occupancy)
    return model.with_means(means)


def squared_errors(model: AcousticModel, counts: Counts) -> np.ndarray:
    """(reached, features): the frames' summed squared distance from their Gaussian, in its own variances."""
    occupancy, sums, squares = counts.split()
    means = model.gaussians.means[counts.gaussians]
    return (squares - 2 * means * sums + occupancy * means**2) / model.gaussians.variances[counts.gaussians]


def log_likelihood(model: AcousticModel, counts: Counts) -> float:
    """Of the counted frames, up to a constant that all models adapted from one baseline share."""
    spread = counts.split()[0] * np.log(model.gaussians.variances[counts.gaussians])
    return -0.5 * float(np.sum(squared_errors(model, counts) + spread))


def scale_variances(
    model: AcousticModel, tree: RegressionTree, counts: Counts, prior_frames: float
) -> AcousticModel:
    """Scale each class's variances, feature by feature, to fit `counts`, shrunk toward its parent's."""
    variances = model.gaussians.variances
    totals = tree.totals(tree.leaf[counts.gaussians], np.c_[squared_errors(model, counts), counts.split()[0]])
    scales = np.ones_like(totals[:, :-1])
    for node in reversed(range(len(scales))):
        scales[node] = (totals[node, :-1] + prior_frames * scales[tree.parents[node]]) / (
            totals[node, -1] + prior_frames
        )
    return replace(model, gaussians=replace(model.gaussians, variances=variances * scales[tree.leaf]))


def even_variances(model: AcousticModel, share: float) -> AcousticModel:
    """Move log variances this share of the way to their mean. A narrow Gaussian is hard on an accent."""
    logs = np.log(model.gaussians.variances)
    variances = np.exp((1 - share) * logs + share * logs.mean(axis=0))
    return replace(model, gaussians=replace(model.gaussians, variances=variances))
