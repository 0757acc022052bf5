"""Cutting speech where it is quietest."""

import numpy as np

FRAME_SECONDS = 0.01
PAUSE_FRAMES = 25
LEAST_SPEECH_FRAMES = 150


def whole_frames(samples: np.ndarray, size: int) -> np.ndarray:
    """(frames, size), side by side. The samples that are left over are dropped."""
    return samples[: len(samples) // size * size].reshape(-1, size)


def cut_at_pauses(samples: np.ndarray, rate: int, pieces: int) -> list[np.ndarray]:
    """At most `pieces` pieces with about equal amounts of speech, so that none is all silence."""
    step = round(FRAME_SECONDS * rate)
    energy = np.log1p(whole_frames(samples, step).var(axis=1, dtype=np.float32))
    quiet, loud = np.percentile(energy, [5, 99.9])
    speech = np.cumsum(energy >= (quiet + loud) / 2)
    pieces = max(1, min(pieces, speech[-1] // LEAST_SPEECH_FRAMES))
    smooth = np.convolve(energy, np.hanning(PAUSE_FRAMES), mode="same")
    edges = []
    for piece in range(1, pieces):
        first, last = np.searchsorted(speech, speech[-1] * (piece + np.array([-0.15, 0.15])) / pieces)
        edges.append((first + smooth[first : last + 1].argmin()) * step)
    return np.split(samples, edges)
