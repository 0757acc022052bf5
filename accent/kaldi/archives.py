"""Kaldi archives. Everything here takes open files: `kaldi_io` would run a name that ends in a bar."""

import os
import struct
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np

# On import, kaldi_io edits the environment, and warns unless KALDI_ROOT exists.
_environment = dict(os.environ)
os.environ["KALDI_ROOT"] = os.sep
import kaldi_io  # noqa: E402

os.environ.pop("KALDI_ROOT")
os.environ.update(_environment)

Entries = Iterable[tuple[str, np.ndarray]]
WAVE_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")


def _read(file: IO[bytes], read_value: Callable[[IO[bytes]], np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    while key := kaldi_io.read_key(file):
        yield key, read_value(file)


def read_matrices(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    return _read(file, kaldi_io.read_mat)


def read_vectors(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    return _read(file, kaldi_io.read_vec_flt)


def read_integers(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    """Alignments and word sequences."""
    return _read(file, kaldi_io.read_vec_int)


def read_waves(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    """The 16-bit samples that `write_waves` wrote."""

    def samples(file: IO[bytes]) -> np.ndarray:
        size = WAVE_HEADER.unpack(file.read(WAVE_HEADER.size))[-1]
        return np.frombuffer(file.read(size), dtype="<i2")

    return _read(file, samples)


def _write(file: IO[bytes], entries: Entries, write_value: Callable[..., None]) -> None:
    for key, value in entries:
        write_value(file, value, key=key)


def write_matrices(file: IO[bytes], entries: Entries) -> None:
    _write(file, entries, kaldi_io.write_mat)


def write_vectors(file: IO[bytes], entries: Entries) -> None:
    _write(file, entries, kaldi_io.write_vec_flt)


def write_integers(file: IO[bytes], entries: Entries) -> None:
    _write(file, entries, kaldi_io.write_vec_int)


def write_waves(file: IO[bytes], entries: Entries, rate: int) -> None:
    """16-bit mono, the only audio that Kaldi reads reliably."""
    for key, samples in entries:
        data = samples.astype("<i2", casting="equiv").tobytes()
        layout = (16, 1, 1, rate, 2 * rate, 2, 16)
        header = WAVE_HEADER.pack(b"RIFF", 36 + len(data), b"WAVEfmt ", *layout, b"data", len(data))
        file.write(f"{key} ".encode() + header)
        file.write(data)


def stream(
    paths: Iterable[Path],
    read: Callable[[IO[bytes]], Entries] = read_matrices,
    keys: Container[str] | None = None,
) -> Iterator[tuple[str, np.ndarray]]:
    """The entries of several archives in turn; with `keys`, only those."""
    for path in paths:
        with path.open("rb") as file:
            yield from ((key, value) for key, value in read(file) if keys is None or key in keys)
