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
HALVES = struct.Struct("<iif")


def read_entries[Value](
    file: IO[bytes], read_value: Callable[[IO[bytes]], Value]
) -> Iterator[tuple[str, Value]]:
    while key := kaldi_io.read_key(file):
        yield key, read_value(file)


def read_matrices(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    return read_entries(file, kaldi_io.read_mat)


def read_vectors(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    return read_entries(file, kaldi_io.read_vec_flt)


def read_integers(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    """Alignments and word sequences."""
    return read_entries(file, kaldi_io.read_vec_int)


def read_halves(file: IO[bytes]) -> Iterator[tuple[str, np.ndarray]]:
    """What `write_halves` wrote, as float32."""

    def matrix(file: IO[bytes]) -> np.ndarray:
        rows, columns, scale = HALVES.unpack(file.read(HALVES.size))
        return _whole(np.frombuffer(file.read(2 * rows * columns), "<f2").reshape(rows, columns), scale)

    return read_entries(file, matrix)


def _write(file: IO[bytes], entries: Entries, write_value: Callable[..., None]) -> None:
    for key, value in entries:
        write_value(file, value, key=key)


def write_matrices(file: IO[bytes], entries: Entries) -> None:
    _write(file, entries, kaldi_io.write_mat)


def write_vectors(file: IO[bytes], entries: Entries) -> None:
    _write(file, entries, kaldi_io.write_vec_flt)


def write_integers(file: IO[bytes], entries: Entries) -> None:
    _write(file, entries, kaldi_io.write_vec_int)


def _halves(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """Large values are scaled down by a power of two, so that none overflows."""
    scale = 2.0 ** max(0, int(np.frexp(np.abs(matrix).max(initial=0))[1]) - 15)
    return (matrix / np.float32(scale)).astype("<f2"), scale


def _whole(halves: np.ndarray, scale: float) -> np.ndarray:
    return np.multiply(halves, np.float32(scale), dtype=np.float32)


def halved(matrix: np.ndarray) -> np.ndarray:
    """As it comes back from `write_halves`."""
    return _whole(*_halves(matrix))


def write_halves(file: IO[bytes], entries: Entries) -> None:
    """Matrices in 16-bit floats, for a run's own large files. Kaldi does not read these."""
    for key, matrix in entries:
        halves, scale = _halves(matrix)
        file.write(f"{key} ".encode() + HALVES.pack(*matrix.shape, scale) + halves.tobytes())


def stream(
    paths: Iterable[Path],
    read: Callable[[IO[bytes]], Entries] = read_matrices,
    keys: Container[str] | None = None,
) -> Iterator[tuple[str, np.ndarray]]:
    """The entries of several archives in turn; with `keys`, only those."""
    for path in paths:
        with path.open("rb") as file:
            yield from ((key, value) for key, value in read(file) if keys is None or key in keys)
