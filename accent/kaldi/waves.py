"""Archives of audio. An entry is a WAV file, as Kaldi reads it, or names stretches of another archive."""

import json
import os
import struct
import zlib
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from accent.errors import AccentError
from accent.kaldi.archives import Entries, read_entries

HEADER = struct.Struct("<4sI8sIHHIIHH4sI")
SAMPLE = np.dtype("<i2")
BORROWED = b"FROM"


class Stretch(NamedTuple):
    archive: str  # from the folder of the archive that names it
    offset: int  # bytes
    samples: int


class Wave(NamedTuple):
    """Where an entry's samples lie."""

    folder: Path
    stretches: list[Stretch]

    @property
    def length(self) -> int:
        return sum(stretch.samples for stretch in self.stretches)

    def read(self) -> np.ndarray:
        parts = [np.empty(0, SAMPLE)]
        for name, offset, count in self.stretches:
            if (
                not (path := self.folder / name).exists()
                or path.stat().st_size < offset + count * SAMPLE.itemsize
            ):
                raise AccentError(
                    f"{os.path.normpath(path)} is missing or cut short. Delete work/data and run again."
                )
            parts.append(np.fromfile(path, SAMPLE, count, offset=offset))
        return np.concatenate(parts)

    def part(self, first: int, last: int) -> Wave:
        kept = []
        for name, offset, count in self.stretches:
            if (start := max(first, 0)) < (stop := min(last, count)):
                kept.append(Stretch(name, offset + SAMPLE.itemsize * start, stop - start))
            first, last = first - count, last - count
        return Wave(self.folder, kept)


def joined(waves: list[Wave]) -> Wave:
    """Of entries of one archive."""
    return Wave(waves[0].folder, [stretch for wave in waves for stretch in wave.stretches])


def find_waves(path: Path) -> dict[str, Wave]:
    def place(file: IO[bytes]) -> Wave:
        if (kind := file.read(len(BORROWED))) == BORROWED:
            return Wave(path.parent, list(map(Stretch._make, json.loads(file.readline())["stretches"])))
        size = HEADER.unpack(kind + file.read(HEADER.size - len(kind)))[-1]
        start = file.seek(size, os.SEEK_CUR) - size
        return Wave(path.parent, [Stretch(path.name, start, size // SAMPLE.itemsize)])

    with path.open("rb") as file:
        return dict(read_entries(file, place))


def stream_waves(
    paths: Iterable[Path], keys: Container[str] | None = None
) -> Iterator[tuple[str, np.ndarray]]:
    """The 16-bit samples in several archives in turn; with `keys`, only those."""
    for path in paths:
        yield from (
            (key, wave.read()) for key, wave in find_waves(path).items() if keys is None or key in keys
        )


def write_waves(file: IO[bytes], entries: Entries, rate: int) -> None:
    """16-bit mono, the only audio that Kaldi reads reliably."""
    for key, samples in entries:
        data = samples.astype(SAMPLE, casting="equiv").tobytes()
        layout = (16, 1, 1, rate, 2 * rate, 2, 16)
        header = HEADER.pack(b"RIFF", 36 + len(data), b"WAVEfmt ", *layout, b"data", len(data))
        file.write(f"{key} ".encode() + header)
        file.write(data)


def write_borrowed(path: Path, waves: Iterable[tuple[str, Wave]]) -> None:
    """An archive that takes no room. The checksums make it change when the samples do."""
    with path.open("wb") as file:
        for key, wave in waves:
            stretches = [
                (os.path.relpath(wave.folder / name, path.parent), *rest) for name, *rest in wave.stretches
            ]
            entry = json.dumps({"stretches": stretches, "checksum": zlib.crc32(wave.read().data)})
            file.write(f"{key} ".encode() + BORROWED + f"{entry}\n".encode())
