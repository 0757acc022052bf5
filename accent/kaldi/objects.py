"""The pieces of which Kaldi's binary model files are made: tokens, numbers, vectors and matrices."""

import math
import struct
from pathlib import Path

import numpy as np

from accent.errors import AccentError

BINARY = b"\0B"
FLOATS: dict[str, np.dtype] = {"F": np.dtype("<f4"), "D": np.dtype("<f8")}


class Reader:
    """Walks through a binary model file. The arrays that it returns are read-only views of the file."""

    def __init__(self, path: Path) -> None:
        self.path, self.data, self.place = path, np.memmap(path, mode="r").view(np.ndarray), 0
        if self.take(2).tobytes() != BINARY:
            raise AccentError(f"{path} is not a binary Kaldi file.")

    def take(self, size: int) -> np.ndarray:
        self.place += size
        if self.place > len(self.data):
            raise AccentError(f"{self.path} ends too early: it is damaged.")
        return self.data[self.place - size : self.place]

    def token(self) -> str:
        size = self.data[self.place : self.place + 64].tobytes().find(b" ")
        return self.take(size + 1).tobytes()[:-1].decode("latin-1")

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if (found := self.token()) != token:
                raise AccentError(f"{self.path} has {found!r} where {token} belongs.")

    def integer(self) -> int:
        return struct.unpack("<xi", self.take(5).tobytes())[0]

    def integers(self) -> np.ndarray:
        """A vector of them, which Kaldi writes as one block after its length."""
        return self.take(4 * self.integer()).view("<i4")

    def marked_integers(self, count: int) -> np.ndarray:
        """A run of them that Kaldi wrote one by one, each after a byte that gives its size."""
        return self.take(5 * count).view("i1,<i4")["f1"].astype(int)

    def real(self) -> float:
        size = int(self.take(1)[0])
        return float(self.take(size).view(f"<f{size}")[0])

    def array(self) -> np.ndarray:
        """A vector, a matrix, or the packed lower triangle of a symmetric matrix."""
        kind, size = self.token(), self.integer()
        shape = (
            [size, self.integer()] if kind[1] == "M" else [size * (size + 1) // 2 if kind[1] == "P" else size]
        )
        return self.take(math.prod(shape) * FLOATS[kind[0]].itemsize).view(FLOATS[kind[0]]).reshape(shape)


def encode(*pieces: str | int | float | np.ndarray) -> bytes:
    """Tokens, 32-bit integers, doubles, and vectors or matrices of either precision, as Kaldi writes them."""
    parts = []
    for piece in pieces:
        if isinstance(piece, str):
            parts.append(piece.encode() + b" ")
        elif isinstance(piece, int):
            parts.append(struct.pack("<bi", 4, piece))
        elif isinstance(piece, float):
            parts.append(struct.pack("<bd", 8, piece))
        else:
            precision = "D" if piece.dtype == np.float64 else "F"
            header = encode(precision + ("M" if piece.ndim == 2 else "V"), *piece.shape)
            parts += [header, piece.astype(FLOATS[precision], copy=False).tobytes()]
    return b"".join(parts)
