"""The baseline without its contexts: a few Gaussians for each third of each phone, which score far faster."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.kaldi.gmm import DiagonalGmm, best_scores
from accent.parallel import blocks

STATES = 3
GAUSSIANS = 8  # a state; 16 and 32 identify accents no better
BLOCK = 512


@dataclass(frozen=True)
class ContextFreeModel:
    """Each Gaussian merges some of the baseline's, so it follows any adaptation of their means."""

    phones: np.ndarray  # (phones,) names; the first is the pause
    weights: np.ndarray  # (GAUSSIANS * phones * STATES,) in that order
    means: np.ndarray  # (gaussians, features)
    variances: np.ndarray
    sources: np.ndarray  # (links,) a Gaussian of the baseline,
    targets: np.ndarray  # the Gaussian that it went into,
    shares: np.ndarray  # and its share of that one

    @classmethod
    def of(cls, baseline: Baseline) -> ContextFreeModel:
        from scipy.cluster.hierarchy import fcluster, linkage

        model, known = baseline.model, baseline.phones
        whole, transitions = model.gaussians, model.transitions
        spoken = {name for number, name in enumerate(known.names) if number in transitions.phone[1:]}
        phones = [known.names[known.pause], *sorted(spoken - {known.names[s] for s in known.silences})]
        pdf = np.repeat(np.arange(len(model.sizes)), model.sizes)
        mass = whole.weights * model.sizes[pdf]  # training gave the commoner states more Gaussians
        points = np.c_[whole.means / np.sqrt(whole.variances.mean(axis=0)), np.log(whole.variances) / 2**0.5]
        owner, states, links = np.array(known.names)[transitions.phone], len(phones) * STATES, []
        for state in range(states):
            own = owner == phones[state // STATES]
            if state >= STATES:  # a pause has no order
                length = transitions.state[own].max() + 1
                own &= transitions.state == (2 * (state % STATES) + 1) * length // (2 * STATES)
            members = np.flatnonzero(np.isin(pdf, transitions.pdf[own]))
            ranks: np.ndarray = np.arange(len(members))
            if len(members) > GAUSSIANS:
                ranks = fcluster(linkage(points[members], "ward"), GAUSSIANS, "maxclust") - 1
            links.append((members, ranks * states + state, mass[members] / mass[members].sum()))
        sources, targets, masses = map(np.concatenate, zip(*links, strict=True))
        weights = np.bincount(targets, masses, GAUSSIANS * states)
        empty = np.zeros((len(weights), whole.means.shape[1]))
        merger = cls(np.array(phones), weights, empty, empty, sources, targets, masses / weights[targets])
        means = merger.merge(whole.means)
        variances = np.where(
            weights[:, None] > 0, merger.merge(whole.variances + whole.means**2) - means**2, 1
        )
        return replace(merger, weights=np.maximum(weights, 1e-300), means=means, variances=variances)

    def merge(self, values: np.ndarray) -> np.ndarray:
        """(gaussians, features), from a row for each of the baseline's Gaussians."""
        weighted = values[self.sources].T * self.shares
        return np.stack([np.bincount(self.targets, row, len(self.weights)) for row in weighted], axis=1)

    def ranks(self, means: np.ndarray) -> np.ndarray:
        """What `state_scores` needs of the model that has these means."""
        rows = DiagonalGmm(self.weights, means, self.variances).rows()
        return rows.reshape(GAUSSIANS, -1, rows.shape[1])

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **vars(self))

    @classmethod
    def load(cls, path: Path) -> ContextFreeModel:
        with np.load(path) as file:
            return cls(**file)


def state_scores(frames: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """(frames, phones * STATES): the log-likelihood of each state's best Gaussian."""
    scores = np.empty((len(frames), ranks.shape[1]), np.float32)
    for block in blocks(len(frames), BLOCK):
        scores[block] = best_scores(frames[block], ranks)
    return scores
