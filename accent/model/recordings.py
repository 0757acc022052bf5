"""New recordings: finding them, and what a table says of them."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from accent.corpus.headings import names_of
from accent.corpus.layouts import AUDIO, passed_over, walk
from accent.corpus.notes import reading
from accent.corpus.places import on_disk
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError

log = logging.getLogger(__name__)


def find(places: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files as they are named, and the audio files at any depth in folders. A warning counts the rest."""
    found: list[Path] = []
    for place in (Path(on_disk(os.fspath(place))) for place in places):
        if not place.is_dir():
            found.append(place)
            continue
        entries = dict(walk(place))
        others = {
            path: barred for path, barred in entries.items() if barred or not path.lower().endswith(AUDIO)
        }
        if others:
            log.warning(passed_over(place, others))
        if not (files := sorted(map(Path, entries.keys() - others.keys()))):
            raise AccentError(f"{place} holds no audio ({' '.join(AUDIO)}).")
        found += files
    return found


def read_column(table: Path, recordings: Iterable[Path], name: str, needed: bool = True) -> dict[Path, str]:
    """What a table with a `path` column says of these recordings. Paths start at the table's folder."""
    given, cells = {path.resolve() for path in recordings}, dict[Path, str]()
    with reading() as read:
        for row in read_sheet(table, ["path", *[name] * needed], names_of("path", name)):
            path = Path(on_disk(str(table.parent / row["path"].replace("\\", "/")))).resolve()
            if path in given and cells.setdefault(path, row.get(name, "")) != row.get(name, ""):
                raise AccentError(f"{row['place']}: {row['path']} has a second {name}. Give each file one.")
    if not cells:
        raise AccentError(f"{table} names none of the recordings. Its paths start at its own folder.")
    log.warning("%s It names %d of the %d recordings.", *read.notes, len(cells), len(given))
    return cells
