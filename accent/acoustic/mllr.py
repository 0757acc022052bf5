"""Regression-tree MLLR of the means (Leggetter and Woodland, 1995; Gales, 1996)."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from accent.acoustic.counts import Counts
from accent.kaldi.acoustic import AcousticModel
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

    @cached_property
    def members(self) -> list[np.ndarray]:
        """Each leaf's Gaussians."""
        return [np.flatnonzero(self.leaf == number) for number in range(self.leaf.max() + 1)]

    def totals(self, leaves: np.ndarray, values: np.ndarray) -> np.ndarray:
        """(nodes, columns): the rows of `values`, each of which belongs to a leaf, summed under each node."""
        totals = (np.arange(len(self.parents))[:, None] == leaves) @ values.astype(float)
        for node, parent in enumerate(self.parents[:-1]):
            totals[parent] += totals[node]
        return totals

    @classmethod
    def load(cls, path: Path, model: AcousticModel) -> RegressionTree:
        """Read what `gmm-make-regtree` wrote."""
        reader = Reader(path)
        reader.expect("<REGTREE>", "<NUMNODES>")
        reader.integer()
        reader.expect("<PARENTS>")
        parents = np.array(reader.integers())
        reader.expect("</PARENTS>", "<BASECLASSES>", "<NUMBASECLASSES>")
        leaf = np.zeros(model.sizes.sum(), dtype=int)
        for _ in range(reader.integer()):
            reader.expect("<CLASS>")
            number = reader.integer()
            pdfs, ranks = reader.marked_integers(2 * reader.integer()).reshape(-1, 2).T
            leaf[model.starts[pdfs] + ranks] = number
            reader.expect("</CLASS>")
        return cls(parents, leaf)


class Mllr:
    """Moves each class's means by the affine transform under which some counts are likeliest.

    A class with under `min_frames`, or too few Gaussians heard to determine a transform, takes its parent's.
    Where even the root has none, `model` itself is returned. With `prior_frames`, each transform is shrunk
    toward its parent's, as if so many frames had confirmed that one (structural MAPLR).
    """

    def __init__(self, model: AcousticModel, tree: RegressionTree) -> None:
        self.model, self.tree = model, tree
        self.extended = np.c_[model.gaussians.means, np.ones(len(tree.leaf))]

    @cached_property
    def _one_frame(self) -> np.ndarray:
        """(features, features + 1, features + 1): what a frame of any Gaussian adds to the equations."""
        precisions = (1 / self.model.gaussians.variances).mean(axis=0)
        return precisions[:, None, None] * (self.extended.T @ self.extended) / len(self.extended)

    def __call__(self, counts: Counts, min_frames: float, prior_frames: float = 0.0) -> AcousticModel:
        return self.moved(self.moves(counts, min_frames, prior_frames))

    def moved(self, moves: np.ndarray) -> AcousticModel:
        if not moves.any():
            return self.model
        if (moves == moves[0]).all():  # as with one recording's speech
            return self.model.with_means(self.model.gaussians.means + self.extended @ moves[0].T)
        means = self.model.gaussians.means.copy()
        for members, move in zip(self.tree.members, moves, strict=True):
            means[members] += self.extended.take(members, axis=0) @ move.T
        return self.model.with_means(means)

    def moves(self, counts: Counts, min_frames: float, prior_frames: float = 0.0) -> np.ndarray:
        """(leaves, features, features + 1): each leaf's transform less the identity. These can be mixed."""
        tree, extended, variances = self.tree, self.extended, self.model.gaussians.variances
        features, root = variances.shape[1], len(tree.parents) - 1
        leaves, (occupancy, sums, _) = tree.leaf[counts.gaussians], counts.split()
        enough = tree.totals(leaves, occupancy)[:, 0] >= min_frames
        if not enough[root]:
            return np.zeros((len(tree.members), features, features + 1))
        if not prior_frames:
            heard, sizes = (tree.totals(own, np.ones((len(own), 1)))[:, 0] for own in (leaves, tree.leaf))
            enough[:root] &= ((heard >= HEARD_SHARE * sizes) | (heard >= HEARD_GAUSSIANS))[:root]
        owner = np.arange(root + 1)  # the nearest node at or above each that gets a transform
        for node in np.flatnonzero(~enough)[::-1].tolist():
            owner[node] = owner[tree.parents[node]]

        classes, owners = np.flatnonzero(enough).tolist(), owner[tree.leaf]
        above, scatter, cross = owner[tree.parents].tolist(), {}, {}
        for node in classes:
            own = owners[counts.gaussians] == node
            points, precisions = extended[counts.gaussians[own]], 1 / variances[counts.gaussians[own]]
            scatter[node] = _scatters(points, occupancy[own] * precisions)
            cross[node] = (sums[own] * precisions).T @ points
        for node in classes[:-1]:
            scatter[above[node]] += scatter[node]
            cross[above[node]] += cross[node]

        prior = self._one_frame * prior_frames if prior_frames else np.zeros_like(scatter[root])
        identity = np.eye(features, features + 1)
        transforms = {root: identity}
        for node in reversed(classes):
            transforms[node] = transforms[above[node]]
            if prior_frames or _determined(scatter[node]):
                target = cross[node][..., None] + prior @ transforms[node][..., None]
                transforms[node] = np.linalg.solve(scatter[node] + prior, target)[..., 0]
        return np.array([transforms[node] for node in owner[: len(tree.members)].tolist()]) - identity


def mllr(
    model: AcousticModel, tree: RegressionTree, counts: Counts, min_frames: float, prior_frames: float = 0.0
) -> AcousticModel:
    return Mllr(model, tree)(counts, min_frames, prior_frames)


def _scatters(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(weightings, width, width), from (points, width) and (points, weightings)."""
    size, axes = points.shape[1], points.T.copy()
    found = np.empty((weights.shape[1], size, size))
    for row in range(size):
        found[:, row, row:] = found[:, row:, row] = weights.T @ (axes[row:] * axes[row]).T
    return found


def _determined(scatter: np.ndarray) -> bool:
    # The rows' systems differ only in how they weigh the same Gaussians, so one stands for all.
    spread = np.linalg.eigvalsh(scatter[0])
    return bool(spread[0] * WORST_CONDITION > spread[-1])
