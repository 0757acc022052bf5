"""Measure each recording of a dataset for the checks."""

from pathlib import Path

import numpy as np

from accent.kaldi.archives import read_waves, stream
from accent.report.recordings import band_energies, fingerprint, quiet_spectrum


def measure(waves: list[Path], rate: int, measures: Path) -> None:
    keys, quiet, fingerprints = [], [], []
    for key, samples in stream(waves, read_waves):
        energies = band_energies(samples, rate)
        keys.append(key)
        quiet.append(quiet_spectrum(energies))
        fingerprints.append(fingerprint(energies).astype(np.float32))
    np.savez(measures, keys=keys, quiet=quiet, fingerprints=fingerprints)


def measured(path: Path, name: str, keys: np.ndarray) -> np.ndarray:
    """The `quiet` spectra or the `fingerprints` of the rows with these keys."""
    with np.load(path) as file:
        return file[name][np.searchsorted(file["keys"], keys)]
