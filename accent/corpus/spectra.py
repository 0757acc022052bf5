"""A recording's energy by band, and from that the sound of its pauses."""

from pathlib import Path

import numpy as np

from accent.corpus.table import places_of
from accent.parallel import blocks

FRAME_SECONDS = 0.016
BANDS = 24
QUIET_SHARE = 0.05
SLICES = 32


def band_energies(samples: np.ndarray, rate: int) -> np.ndarray:
    """(frames, BANDS) energies of adjacent frames, in bands that widen with frequency."""
    size = round(FRAME_SECONDS * rate)
    frames = np.resize(samples, (max(len(samples) // size, SLICES), size))
    edges = np.arange(BANDS) + (np.linspace(0, 1, BANDS + 1)[:-1] ** 3 * (size // 2 - BANDS)).astype(int)
    window = np.hanning(size).astype(np.float32)
    spectra = (np.abs(np.fft.rfft(frames[block] * window)) ** 2 for block in blocks(len(frames), 10_000))
    return np.concatenate([np.add.reduceat(power, edges, axis=1) for power in spectra]) + 1


def quiet_spectrum(energies: np.ndarray) -> np.ndarray:
    """The mean and deviation of each band's log energy over the quietest frames."""
    quietest = np.argsort(energies.sum(axis=1), kind="stable")[: max(2, int(QUIET_SHARE * len(energies)))]
    logs = np.log(energies[quietest])
    return np.concatenate([logs.mean(axis=0), logs.std(axis=0)])


def load_measure(path: Path, name: str, keys: np.ndarray) -> np.ndarray:
    """The stored `quiet` spectra or `fingerprints` of the rows with these keys."""
    with np.load(path) as file:
        return file[name][places_of(file["keys"], keys)]
