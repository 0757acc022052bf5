"""Pauses, in which the search takes longer steps."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accent.acoustic.baseline import Baseline
from accent.parallel import blocks
from accent.recognition.gmm.states import TURN, StateScorer, columns

STEP = 4  # frames
MARGIN = 5.0  # of log-likelihood, by which silence may trail the best state in a pause
# Noise makes weak sounds seem silent, so this many steps at either end of a pause are searched in full.
GUARD = 2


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

    def kept(self, frames: np.ndarray) -> np.ndarray:
        """A mask of the frames to search. Well inside a pause, it has only the first of each step."""
        quiet = np.r_[[True] * GUARD, self.likeness(frames[::STEP]) > -MARGIN, [False] * (GUARD + 1)]
        inside = sliding_window_view(quiet, 2 * GUARD + 2).all(axis=1)
        kept = ~np.repeat(inside, STEP)[: len(frames)]
        kept[::STEP] = True
        return kept
