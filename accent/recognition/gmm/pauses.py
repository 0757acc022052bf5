"""Pauses, in which the search takes longer steps."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accent.acoustic.baseline import Baseline
from accent.parallel import blocks
from accent.recognition.gmm.states import TURN, StateScorer, columns

STEP = 4  # frames
MARGIN = 5.0  # of log-likelihood, by which silence may trail the best state in a pause
# Noise makes weak sounds seem silent, so this many steps at either end of a pause are searched in full.
GUARD = 2


class Thinned(NamedTuple):
    frames: np.ndarray
    kept: np.ndarray  # (frames,) those that are searched. Each also stands for those up to the next


class Pauses:
    """As the baseline hears them, so every model that is adapted from it searches the same frames."""

    def __init__(self, baseline: Baseline) -> None:
        self.scorer, transitions = StateScorer(baseline.model), baseline.model.transitions
        silent = transitions.pdf[np.isin(transitions.phone, baseline.phones.silences)]
        self.silent = np.unique(columns(baseline.model)[silent])

    def likeness(self, frames: np.ndarray) -> np.ndarray:
        """(frames,) the log-likelihood of silence, less that of the best state."""
        scored = (self.scorer(frames[block]) for block in blocks(len(frames), TURN))
        return np.concatenate([[], *(it[:, self.silent].max(axis=1) - it.max(axis=1) for it in scored)])

    def thin(self, frames: np.ndarray) -> Thinned:
        """Look at the first frame of each step, and pass over the others well inside a pause."""
        quiet = np.r_[[True] * GUARD, self.likeness(frames[::STEP]) > -MARGIN, [False] * (GUARD + 1)]
        inside = sliding_window_view(quiet, 2 * GUARD + 2).all(axis=1)
        kept = ~np.repeat(inside, STEP)[: len(frames)]
        kept[::STEP] = True
        return Thinned(frames, kept)
