"""Regression-tree MLLR of the means (Leggetter and Woodland, 1995; Gales, 1996)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.asr.counts import Counts
from accent.kaldi.acoustic import AcousticModel, read_integers, read_marked_integers
from accent.kaldi.objects import Reader

WORST_CONDITION = 1e9
# Many readings of a few words give a class the frames, but its transform then throws the unheard Gaussians
# far off. So a class must also have had most of its Gaussians heard, or this many of them.
HEARD_SHARE, HEARD_GAUSSIANS = 0.75, 800


@dataclass(frozen=True)
class RegressionTree:
    """Leaves come first, a node comes before its parent, and the root, which is last, is its own parent."""

    parents: np.ndarray  # (nodes,)
    leaf: np.ndarray  # (gaussians,)

    @classmethod
    def load(cls, path: Path, model: AcousticModel) -> "RegressionTree":
        """Read what `gmm-make-regtree` wrote."""
        reader = Reader(path)
        reader.expect("<REGTREE>", "<NUMNODES>")
        reader.integer()
        reader.expect("<PARENTS>")
        parents = np.array(read_integers(reader))
        reader.expect("</PARENTS>", "<BASECLASSES>", "<NUMBASECLASSES>")
        leaf = np.zeros(model.sizes.sum(), dtype=int)
        for _ in range(reader.integer()):
            reader.expect("<CLASS>")
            number = reader.integer()
            pdfs, ranks = read_marked_integers(reader, 2 * reader.integer()).reshape(-1, 2).T
            leaf[model.starts[pdfs] + ranks] = number
            reader.expect("</CLASS>")
        return cls(parents, leaf)


def mllr(
    model: AcousticModel, tree: RegressionTree, counts: Counts, min_frames: float, prior_frames: float = 0.0
) -> AcousticModel:
    """The model with each class's means moved by the affine transform under which `counts` are likeliest.

    A class with under `min_frames`, or too few Gaussians heard to determine a transform, takes its parent's.
    Where even the root has none, `model` itself is returned. With `prior_frames`, each transform is shrunk
    toward its parent's, as if so many frames had confirmed that one (structural MAPLR).
    """
    means, variances = model.gaussians.means, model.gaussians.variances
    features, nodes = means.shape[1], len(tree.parents)
    extended = np.c_[means, np.ones(len(means))]
    frames = np.zeros(nodes)
    heard, sizes = (
        np.bincount(leaves, minlength=nodes) for leaves in (tree.leaf[counts.gaussians], tree.leaf)
    )
    scatter = np.zeros((nodes, features, features + 1, features + 1))
    cross = np.zeros((nodes, features, features + 1))
    leaves, (occupancy, sums, _) = tree.leaf[counts.gaussians], counts.split()
    for leaf in np.unique(leaves):
        own = leaves == leaf
        points, precisions = extended[counts.gaussians[own]], 1 / variances[counts.gaussians[own]]
        frames[leaf] = occupancy[own].sum()
        weighted = (occupancy[own] * precisions).T[:, None, :] * points.T
        scatter[leaf] = (weighted.reshape(-1, len(points)) @ points).reshape(scatter.shape[1:])
        cross[leaf] = (sums[own] * precisions).T @ points
    for node, parent in enumerate(tree.parents[:-1]):
        for totals in (frames, heard, sizes, scatter, cross):
            totals[parent] += totals[node]

    prior = np.zeros(scatter.shape[1:])
    if prior_frames:
        prior += (
            (1 / variances).mean(axis=0)[:, None, None] * (extended.T @ extended) * prior_frames / len(means)
        )
    covered = (heard >= HEARD_SHARE * sizes) | (heard >= HEARD_GAUSSIANS) | (tree.parents == np.arange(nodes))
    identity = np.eye(features, features + 1)
    transforms = [identity] * nodes
    for node in reversed(range(nodes)):
        transforms[node] = transforms[tree.parents[node]]
        if frames[node] >= min_frames and (prior_frames or (covered[node] and _determined(scatter[node]))):
            target = cross[node][..., None] + prior @ transforms[node][..., None]
            transforms[node] = np.linalg.solve(scatter[node] + prior, target)[..., 0]
    if transforms[-1] is identity:
        return model
    adapted = np.empty_like(means)
    for leaf in np.unique(tree.leaf):
        members = np.flatnonzero(tree.leaf == leaf)
        adapted[members] = extended[members] @ transforms[leaf].T
    return model.with_means(adapted)


def _determined(scatter: np.ndarray) -> bool:
    # The rows' systems differ only in how they weigh the same Gaussians, so one stands for all.
    spread = np.linalg.eigvalsh(scatter[0])
    return bool(spread[0] * WORST_CONDITION > spread[-1])
