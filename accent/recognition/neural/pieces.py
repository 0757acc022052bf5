"""A recording as the pieces that Whisper hears: cut at pauses, less those that cannot be speech."""

from collections.abc import Iterator

import numpy as np

from accent.corpus.pauses import cut_at_pauses, whole_frames

FRAME_SECONDS = 0.04
SMOOTHED_FRAMES = 3
BAND_EDGES = (100, 600, 1200, 2200, 3800)  # Hz
PAUSE_SLACK = 1.15  # room for a cut to move to a pause
FLOOR = 1e-4  # leakage from a loud band flickers below this share of it


def varies(samples: np.ndarray, rate: int, decibels: float) -> bool:
    """Whether any band ever rises this far over its quiet level. Silence, hiss, hum and tones do not."""
    size = round(FRAME_SECONDS * rate)
    frames = whole_frames(samples, size)
    if len(frames) <= SMOOTHED_FRAMES:
        return False
    power = np.abs(np.fft.rfft(frames * np.hanning(size))) ** 2
    bands = np.add.reduceat(power, [round(edge * FRAME_SECONDS) for edge in BAND_EDGES], axis=1)[:, :-1]
    smooth = np.lib.stride_tricks.sliding_window_view(bands, SMOOTHED_FRAMES, axis=0).mean(axis=2)
    quiet = np.quantile(smooth, 0.25, axis=0) + FLOOR * smooth.max() + 1
    return bool((smooth.max(axis=0) > quiet * 10 ** (decibels / 10)).any())


def cut(samples: np.ndarray, rate: int, longest: float, first: int = 0) -> Iterator[tuple[int, np.ndarray]]:
    """Pieces of at most `longest` seconds, each after the number of its first sample."""
    if len(samples) <= longest * rate:
        yield first, samples
        return
    pieces = cut_at_pauses(samples, rate, int(np.ceil(PAUSE_SLACK * len(samples) / rate / longest)))
    for piece in pieces if max(map(len, pieces)) < len(samples) else np.array_split(samples, 2):
        yield from cut(piece, rate, longest, first)
        first += len(piece)
