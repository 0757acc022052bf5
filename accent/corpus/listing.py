"""How a job gets its utterance table: the plan's rows, less those that decoding rejected.

The two halves travel apart. What decoding kept is an input of the job, and changes only with the audio. The
rows are a listing that Snakemake does not track, so that an edit reruns only the jobs that read its column.
Marking a whole table `ancient` would not do: below a job that reruns, Snakemake compares no params.
"""

import contextlib
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from accent.corpus.table import Table
from accent.corpus.views import WHOLE, Piece, view_table
from accent.files import read_json, write_json

LEFT_OUT, SIDES = "left_out.json", "sides.json"


def save_listing(
    folder: Path, tables: Mapping[str, Table], further: Mapping[str, object], alone: bool
) -> None:
    """Write the listing unless it is there: its name is its digest. If `alone`, drop the old ones."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(dir=folder.parent))
        for name, table in tables.items():
            table.save(unfinished / f"{name}.json")
        for name, content in further.items():
            write_json(unfinished / name, content)
        with contextlib.suppress(OSError):  # another process has just written the same
            unfinished.rename(folder)
    for old in set(folder.parent.iterdir()) - {folder} if alone else ():
        shutil.rmtree(old)


def listed_rows(listing: Path, dataset: str, columns: Iterable[str] | None = None) -> Table:
    return Table.load(listing / f"{dataset}.json", columns)


def load_table(listing: Path, kept: Path, columns: Sequence[str]) -> Table:
    """`kept` has the `seconds` of each good row by key or, for a view, its `pieces`."""
    found = read_json(kept)
    if "pieces" in found:
        rows = view_table(listed_rows(listing, WHOLE), map(Piece._make, found["pieces"]))
    else:
        rows = listed_rows(listing, kept.parent.name, set(columns) - {"parents"}).find(list(found["seconds"]))
        rows = Table(rows.columns | {"seconds": list(found["seconds"].values()), "parents": rows["key"]})
    return Table({name: rows[name] if len(rows) else [] for name in ("key", *columns)})
