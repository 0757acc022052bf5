"""A list that may be too long for memory: it is only added to, and read from its start."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import IO

HELD = 20_000


class Spool[Item]:
    """An item that is read back may be a copy."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.held, self.sizes = list[Item](), list[int]()
        self.file: IO[bytes] | None = None
        self.extend(items)

    def extend(self, items: Iterable[Item]) -> None:
        for item in items:
            self.held.append(item)
            if len(self.held) == HELD:
                if not self.file:
                    self.file = tempfile.TemporaryFile()  # noqa: SIM115
                    weakref.finalize(self, self.file.close)
                self.sizes.append(self.file.write(pickle.dumps(self.held)))
                self.file.flush()
                self.held = []

    def __len__(self) -> int:
        return HELD * len(self.sizes) + len(self.held)

    def __iter__(self) -> Iterator[Item]:
        start = 0
        for size in self.sizes:
            assert self.file
            yield from pickle.loads(os.pread(self.file.fileno(), size, start))
            start += size
        yield from self.held
