"""Find the reference that a hypothesis names: by id, or else by as much of a path as it gives."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from accent.corpus.layouts import AUDIO
from accent.corpus.table import Table

ENDINGS = (*AUDIO, ".txt", ".lab", ".rec", ".json")
ENDING = re.compile(f"(?:{'|'.join(map(re.escape, ENDINGS))})+$")
EXACT = 1000  # more than the parts that two paths can share
Parts = tuple[str, ...]


def _parts(name: str) -> Parts:
    """The stem and then its folders, innermost first."""
    name = ENDING.sub("", unicodedata.normalize("NFC", unquote(name)).casefold())
    return tuple(part for part in reversed(name.replace("\\", "/").split("/")) if part not in ("", ".", ".."))


class Matcher:
    def __init__(self, references: Table) -> None:
        self.references = references
        self.ids = {name: row for row, name in enumerate(references["id"])}
        self._indexes: dict[int, dict[Parts, list[int]]] = {}

    def _index(self, depth: int) -> dict[Parts, list[int]]:
        """The rows whose id or path ends in each run of `depth` parts."""
        if depth not in self._indexes:
            index = self._indexes[depth] = {}
            for row, names in enumerate(zip(self.references["id"], self.references["path"], strict=True)):
                for ending in {_parts(name)[:depth] for name in names}:
                    index.setdefault(ending, []).append(row)
        return self._indexes[depth]

    @cached_property
    def _folders(self) -> set[str]:
        return {ending[1] for ending in self._index(2) if len(ending) == 2}

    @cached_property
    def speakers(self) -> set[str]:
        return {*self.references["speaker"].tolist(), *self.references["speaker_key"].tolist()}

    def find(self, name: str) -> tuple[int, Sequence[int]]:
        """How closely `name` fits, and the rows that it fits so. There may be none, or several."""
        for spelling in (name, unquote(name)):
            if spelling in self.ids:
                return EXACT, [self.ids[spelling]]
        parts, depth = _parts(name), 0
        while depth < len(parts) and parts[: depth + 1] in self._index(depth + 1):
            depth += 1
        # With "ann/1" and "bob/2" as references, "bob/1" is neither, but "/elsewhere/1" is the first.
        if not depth or (depth == 1 < len(parts) and parts[1] in self._folders):
            return 0, []
        return depth, self._index(depth)[parts[:depth]]
