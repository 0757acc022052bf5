"""Regression-tree MLLR of the means (Leggetter and Woodland, 1995; Gales, 1996)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.acoustic.counts import Counts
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

    def totals(self, leaves: np.ndarray, values: np.ndarray) -> np.ndarray:
        """(nodes, columns): the rows of `values`, each of which belongs to a leaf, summed under each node."""
        totals = (np.arange(len(self.parents))[:, None] == leaves) @ values.astype(float)
        for node, parent in enumerate(self.parents[:-1]):
            totals[parent] += totals[node]
        return totals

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
    features, root = means.shape[1], len(tree.parents) - 1
    extended = np.c_[means, np.ones(len(means))]
    leaves, (occupancy, sums, _) = tree.leaf[counts.gaussians], counts.split()
    enough = tree.totals(leaves, occupancy)[:, 0] >= min_frames
    if not enough[root]:
        return model
    if not prior_frames:
        heard, sizes = (tree.totals(own, np.ones((len(own), 1)))[:, 0] for own in (leaves, tree.leaf))
        enough[:root] &= ((heard >= HEARD_SHARE * sizes) | (heard >= HEARD_GAUSSIANS))[:root]
    owner = np.arange(root + 1)  # the nearest node at or above each that gets a transform
    for node in np.flatnonzero(~enough)[::-1]:
        owner[node] = owner[tree.parents[node]]

    classes = np.flatnonzero(enough).tolist()
    scatter, cross = {}, {}
    for node in classes:
        own = owner[leaves] == node
        points, precisions = extended[counts.gaussians[own]], 1 / variances[counts.gaussians[own]]
        weighted = (occupancy[own] * precisions).T[:, None, :] * points.T
        scatter[node] = weighted @ points
        cross[node] = (sums[own] * precisions).T @ points
    for node in classes[:-1]:
        scatter[owner[tree.parents[node]]] += scatter[node]
        cross[owner[tree.parents[node]]] += cross[node]

    prior = (
        (1 / variances).mean(axis=0)[:, None, None] * (extended.T @ extended) * (prior_frames / len(means))
    )
    identity = np.eye(features, features + 1)
    transforms, adapted = {root: identity}, np.empty_like(means)
    for node in reversed(classes):
        transforms[node] = transforms[owner[tree.parents[node]]]
        if prior_frames or _determined(scatter[node]):
            target = cross[node][..., None] + prior @ transforms[node][..., None]
            transforms[node] = np.linalg.solve(scatter[node] + prior, target)[..., 0]
        members = np.flatnonzero(owner[tree.leaf] == node)
        adapted[members] = extended[members] @ transforms[node].T
    return model if transforms[root] is identity else model.with_means(adapted)


def _determined(scatter: np.ndarray) -> bool:
    # The rows' systems differ only in how they weigh the same Gaussians, so one stands for all.
    spread = np.linalg.eigvalsh(scatter[0])
    return bool(spread[0] * WORST_CONDITION > spread[-1])
