"""A place with a plain name for files that Kaldi must open, wherever they really live."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def workspace(*files: Path) -> Iterator[Path]:
    """A temporary folder that holds a link to each of `files`, under its own name."""
    with tempfile.TemporaryDirectory(prefix="accent") as name:
        for file in files:
            Path(name, file.name).symlink_to(file.absolute())
        yield Path(name)
