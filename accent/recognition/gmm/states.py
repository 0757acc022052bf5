"""Tied states' log-likelihoods, each that of the state's best Gaussian."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.gmm import best_scores

TURN = 256  # frames that one of several models scores before the next takes over


def turns(frames: int, models: int) -> np.ndarray:
    """Which model scores each frame. The length picks the first, so that short utterances spread evenly."""
    return (np.arange(frames) // TURN + frames) % models


def columns(model: AcousticModel) -> np.ndarray:
    """(pdfs,) each state's column among a scorer's scores. States with more Gaussians come first."""
    return np.argsort(np.argsort(-model.sizes, kind="stable"))


class StateScorer:
    def __init__(self, model: AcousticModel) -> None:
        self.model = model

    @cached_property
    def _by_rank(self) -> list[np.ndarray]:
        """The k-th Gaussians of the states that have k."""
        sizes, rows = self.model.sizes, self.model.gaussians.rows()
        starts = self.model.starts[np.argsort(columns(self.model))]
        return [rows[starts[: np.sum(sizes > rank)] + rank] for rank in range(sizes.max())]

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """(frames, pdfs) in the order of `columns`."""
        return best_scores(frames, self._by_rank)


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
