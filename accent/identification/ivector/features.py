"""The first paper's 62 dimensions: 13 warped MFCCs and 49 shifted delta cepstra of each speech frame."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from accent.kaldi.archives import halved, read_matrices, read_vectors, write_matrices
from accent.kaldi.process import expect_keys, pipeline
from accent.kaldi.waves import write_waves
from accent.parallel import blocks

WIDTH = 62
FRAME_SECONDS = 0.015
STREAMS = ["ark:-", "ark:-"]


@dataclass(frozen=True)
class Features:
    mfcc: Sequence[str] = ("--frame-length=30", "--frame-shift=15", "--dither=0", "--snip-edges=false")
    vad: Sequence[str] = ("--vad-energy-threshold=5.5", "--vad-energy-mean-scale=0.5")
    sdc: Sequence[str] = ("--delta-window=1", "--block-shift=3", "--num-blocks=7")
    shifted: int = 7  # the cepstra that get shifted deltas
    warp_frames: int = 200
    # Kaldi's threshold is absolute, so it is shown every recording at one level: this log energy of its
    # loud frames. A quiet recording then keeps the same frames as a loud one.
    loud: float = 21.0
    loud_quantile: float = 0.95
    min_posterior: float = 0.025  # of a Gaussian of the UBM in a frame's statistics
    halved: bool = False  # whether features and statistics are rounded as a run stores them


FEATURES = Features(halved=True)


def features(
    waves: Mapping[str, np.ndarray], rate: int, recipe: Features = FEATURES
) -> Iterator[tuple[str, np.ndarray]]:
    """Each utterance's (speech frames, 62) matrix, from its dithered 16-bit samples."""
    if not waves:
        return
    mfcc = ["compute-mfcc-feats", *recipe.mfcc, f"--sample-frequency={rate}", *STREAMS]
    vad = ["compute-vad", *recipe.vad, *STREAMS]
    sdc = ["add-deltas-sdc", f"--truncate={recipe.shifted}", *recipe.sdc, *STREAMS]
    with pipeline(mfcc, feed=lambda file: write_waves(file, waves.items(), rate)) as running:
        cepstra = dict(read_matrices(running.stdout))
    expect_keys(mfcc[0], waves, cepstra)

    levels = (
        (key, m[:, :1] + (recipe.loud - np.quantile(m[:, 0], recipe.loud_quantile)))
        for key, m in cepstra.items()
    )
    with pipeline(vad, feed=lambda file: write_matrices(file, levels)) as running:
        speech = {key: decisions > 0 for key, decisions in read_vectors(running.stdout)}
    expect_keys(vad[0], waves, speech)

    # Deltas come before pauses are dropped, so that none spans a cut.
    with pipeline(sdc, feed=lambda file: write_matrices(file, cepstra.items())) as running:
        done = []
        for key, shifted in read_matrices(running.stdout):
            warped = warp(cepstra[key][speech[key]], recipe.warp_frames)
            frames = np.hstack([warped, shifted[speech[key], recipe.shifted :]])
            yield key, halved(frames) if recipe.halved else frames
            done.append(key)
    expect_keys(sdc[0], waves, done)


def warp(frames: np.ndarray, window: int = FEATURES.warp_frames) -> np.ndarray:
    """Replace each value by the normal quantile of its rank in a sliding window (of at most 256 frames).

    The window is centred on the frame, and stops at the utterance's ends. Takes and gives (frames, features).
    """
    window = min(window, len(frames))
    before = window // 2
    windows = sliding_window_view(frames, window, axis=0).transpose(2, 0, 1)
    centred = frames[before : before + windows.shape[1]]
    comparisons = [
        (windows[:, :1], frames[:before]),
        *((windows[:, block], centred[block]) for block in blocks(len(centred), 256)),
        (windows[:, -1:], frames[before + len(centred) :]),
    ]
    ranks = [(around < values).view(np.uint8).sum(axis=0, dtype=np.uint8) for around, values in comparisons]
    return _quantiles(window)[np.concatenate(ranks)]


@functools.cache
def _quantiles(count: int) -> np.ndarray:
    return np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in range(count)], dtype=np.float32)
