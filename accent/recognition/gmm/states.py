"""Tied states' log-likelihoods, each that of the state's best Gaussian."""

from functools import cached_property

import numpy as np

from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.gmm import moments

TURN = 256  # frames that one of several models scores before the next takes over


def turns(frames: int, models: int) -> np.ndarray:
    """Which model scores each frame. The length picks the first, so that short utterances spread evenly."""
    return (np.arange(frames) // TURN + frames) % models


def turn_edges(start: int, end: int) -> list[int]:
    """Where each turn starts in this stretch of frames, and where the stretch ends."""
    return [start, *range(start - start % TURN + TURN, end, TURN), end]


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
