"""A table with a row an utterance."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.headings import OTHER_NAMES
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError


def load(path: Path) -> Iterator[dict[str, str]]:
    if path.is_dir():
        raise AccentError(f"{path} is a folder. Give the manifest file, or name the folder's `loader`.")
    return read_sheet(
        path, ["path", "speaker"], {name: it for name, it in OTHER_NAMES.items() if name != "tier"}
    )
