"""Tied states' log-likelihoods, each that of the state's best Gaussian: of all states, or of a lattice's."""

import itertools
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.gmm import moments

TURN = 256  # frames that one of several models scores before the next takes over
BLOCK, LATTICE_BLOCK = TURN // 2, TURN // 8  # frames that are scored at a time


def turns(frames: int, models: int) -> np.ndarray:
    """Which model scores each frame. The length picks the first, so that short utterances spread evenly."""
    return (np.arange(frames) // TURN + frames) % models


def block_edges(start: int, end: int, size: int) -> list[int]:
    """No block spans two turns."""
    return [start, *range(start - start % size + size, end, size), end]


class StateScorer:
    def __init__(self, model: AcousticModel) -> None:
        self.model = model

    @cached_property
    def rows(self) -> np.ndarray:
        return self.model.gaussians.rows()

    @cached_property
    def _by_rank(self) -> tuple[np.ndarray, list[int], np.ndarray]:
        """With the largest states first, the k-th Gaussians of all states are one run of columns."""
        sizes = self.model.sizes
        order = np.argsort(-sizes, kind="stable")
        widths = [int(np.sum(sizes > rank)) for rank in range(sizes.max())]
        starts = self.model.starts[order]
        columns = np.concatenate([starts[:width] + rank for rank, width in enumerate(widths)])
        return np.ascontiguousarray(self.rows[columns].T), widths, np.argsort(order)

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """(frames, pdfs), by one matrix product."""
        natural, widths, place = self._by_rank
        scores, start = moments(frames) @ natural, widths[0]
        for width in widths[1:]:
            np.maximum(scores[:, :width], scores[:, start : start + width], out=scores[:, :width])
            start += width
        return np.take(scores, place, axis=1, mode="clip")


class Reached:
    """Scores only the given pairs of a frame and a state, under any model that is adapted from `model`."""

    def __init__(self, model: AcousticModel, frames: np.ndarray, times: np.ndarray, pdfs: np.ndarray) -> None:
        """The pairs are sorted by their `times` among all the utterance's `frames`."""
        self.frames, self.blocks = frames, []
        gaussians, self.firsts = model.gaussians_of(pdfs)
        times, column = np.repeat(times, model.sizes[pdfs]), np.zeros(len(model.gaussians.weights), np.int32)
        edges = block_edges(int(times[0]), int(times[-1]) + 1, LATTICE_BLOCK)
        places = np.searchsorted(times, edges).tolist()
        for (start, end), (first, last) in zip(*map(itertools.pairwise, (edges, places)), strict=True):
            used = np.flatnonzero(np.bincount(gaussians[first:last])).astype(np.int32)
            column[used] = np.arange(len(used))
            cells = column[gaussians[first:last]] * (end - start) + (times[first:last] - start)
            self.blocks.append((start, moments(frames[start:end]).T.copy(), used, cells.astype(np.int32)))

    def __call__(self, scorers: Sequence[StateScorer]) -> np.ndarray:
        """(pairs,), under one model or several in `turns`."""
        turn = turns(len(self.frames), len(scorers))
        scores = [
            (scorers[turn[start]].rows.take(used, axis=0) @ frames).take(cells)
            for start, frames, used, cells in self.blocks
        ]
        return np.maximum.reduceat(np.concatenate(scores), self.firsts)
