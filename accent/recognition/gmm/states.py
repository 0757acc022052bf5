"""Tied states' log-likelihoods, each that of the state's best Gaussian."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.gmm import moments

TURN = 256  # frames that one of several models scores before the next takes over


def turns(frames: int, models: int) -> np.ndarray:
    """Which model scores each frame. The length picks the first, so that short utterances spread evenly."""
    return (np.arange(frames) // TURN + frames) % models


class StateScorer:
    def __init__(self, model: AcousticModel) -> None:
        self.model = model

    @cached_property
    def _by_rank(self) -> tuple[list[np.ndarray], np.ndarray]:
        """The k-th Gaussians of the states that have k, largest states first, and each state's place."""
        sizes, rows = self.model.sizes, self.model.gaussians.rows()
        order = np.argsort(-sizes, kind="stable")
        starts = self.model.starts[order]
        ranks = [rows[starts[: np.sum(sizes > rank)] + rank].T for rank in range(sizes.max())]
        return ranks, np.argsort(order)

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """(frames, pdfs), by a matrix product for each rank."""
        (first, *others), place = self._by_rank
        expanded = moments(frames)
        scores = expanded @ first
        for natural in others:
            own = scores[:, : natural.shape[1]]
            np.maximum(own, expanded @ natural, out=own)
        return np.take(scores, place, axis=1, mode="clip")


Scorers = Sequence[StateScorer]  # one, or several that take turns


def in_turns(
    scorers: Scorers, frames: np.ndarray, steps: np.ndarray, lengths: np.ndarray
) -> Iterator[np.ndarray]:
    """The scores of the frames at `steps`, a turn at a time. Each counts for its length in frames."""
    turn = turns(len(frames), len(scorers))
    for own in np.split(np.arange(len(steps)), np.flatnonzero(np.diff(steps // TURN)) + 1):
        scores, long = scorers[turn[steps[own[0]]]](frames[steps[own]]), lengths[own] > 1
        scores[long] *= lengths[own][long, None]
        yield scores
