"""Majority voting, and the choice of voters."""

from collections.abc import Sequence

import numpy as np

from accent.corpus.sampling import spread_rows
from accent.corpus.table import speaker_weights
from accent.identification.backends.genetic import evolve

FITNESS_ROWS = 2000
SOFTNESS = 0.1  # the lead, as a share of the votes, at which a row counts as three quarters right
MIXED_GROUPS = {"lda+sda": ["lda-lda", "sda-lda"], "lda+sda+nca": ["lda-lda", "sda-lda", "nca-1nn"]}


def groups(pairings: Sequence[str]) -> dict[str, np.ndarray]:
    """The voters, as places in the list of each system's pairing, for each row of the paper's Table 1."""
    named = {pairing: [pairing] for pairing in sorted(set(pairings))} | MIXED_GROUPS
    return {
        name: np.flatnonzero(np.isin(pairings, members))
        for name, members in named.items()
        if set(members) <= set(pairings)
    }


def _ballots(scores: np.ndarray) -> np.ndarray:
    """A vote for each voter's best class, plus so little of its scores that their sum only breaks ties."""
    votes = scores.argmax(axis=2)[..., None] == np.arange(scores.shape[2])
    return votes + scores * np.float32(0.5 / len(scores))


def vote(scores: np.ndarray) -> np.ndarray:
    """(rows, classes) from the voters' (voters, rows, classes) scores, whose rows are at most of unit length.

    The best class is the one with most votes; of equals, the one with the best mean score. The numbers are
    the mean scores, with the winner's lifted to the top: bare counts are too coarse to pool or to fuse.
    """
    mean = scores.mean(axis=0)
    winners = _ballots(scores).sum(axis=0).argmax(axis=1)
    mean[np.arange(len(mean)), winners] = mean.max(axis=1) + 1e-3
    return mean


def choose(
    scores: np.ndarray, labels: np.ndarray, speakers: np.ndarray, seed: int, cautious: bool = True
) -> np.ndarray:
    """The mask of voters that the genetic algorithm picks on labelled (voters, rows, classes) scores.

    The paper's fitness is the vote's accuracy, which among a few hundred speakers mostly rewards luck. The
    `cautious` one counts a narrow win for little, and drops half the voters only to gain a standard error.
    """
    rows = spread_rows(labels, speakers, FITNESS_ROWS)
    labels, weights = labels[rows], speaker_weights(speakers[rows])
    voters, _, classes = scores.shape
    # With each row's true class first, the lead over the best rival is a difference of two slices.
    order = (labels[:, None] + np.arange(classes)) % classes
    ballots = np.take_along_axis(_ballots(scores[:, rows]), order[None], axis=2)
    ballots = ballots.transpose(0, 2, 1).reshape(voters, -1)

    def fitness(masks: np.ndarray) -> np.ndarray:
        tallies = (masks.astype(ballots.dtype) @ ballots).reshape(len(masks), classes, -1)
        lead = tallies[:, 0] - tallies[:, 1:].max(axis=1)
        if not cautious:
            return (lead > 0) @ weights
        right = 1 / (1 + np.exp(-lead / (SOFTNESS * masks.sum(axis=1, keepdims=True))))
        return right @ weights + masks.mean(axis=1) * np.sqrt(weights.sum())

    return evolve(fitness, voters, seed)
