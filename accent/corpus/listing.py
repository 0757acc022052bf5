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

from accent.corpus.cuts import Group, cut_table
from accent.corpus.table import Table
from accent.files import read_json, write_json

LEFT_OUT = "left_out.json"


def save_listing(folder: Path, tables: Mapping[str, Table], left_out: Sequence[object], alone: bool) -> None:
    """Write the listing unless it is there: its name is its digest. If `alone`, drop the old ones."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(dir=folder.parent))
        for name, table in tables.items():
            table.save(unfinished / f"{name}.json")
        write_json(unfinished / LEFT_OUT, left_out)
        with contextlib.suppress(OSError):  # another process has just written the same
            unfinished.rename(folder)
    for old in set(folder.parent.iterdir()) - {folder} if alone else ():
        shutil.rmtree(old)


def listed_rows(listing: Path, dataset: str, columns: Iterable[str] | None = None) -> Table:
    return Table.load(listing / f"{dataset}.json", columns)


def load_table(listing: Path, kept: Path, columns: Sequence[str]) -> Table:
    """`kept` has each utterance's `seconds` by key and, for cuts, the `groups` of rows behind them."""
    dataset, found = kept.parent.name, read_json(kept)
    if dataset == "cuts":
        rows = listed_rows(listing, "corpus")
        place = {key: row for row, key in enumerate(rows["key"].tolist())}
        rows = cut_table(
            rows, [Group([place[key] for key in keys], count) for keys, count in found["groups"]]
        )
    else:
        rows = listed_rows(listing, dataset, columns).find(list(found["seconds"]))
    known = rows.columns | {"seconds": [found["seconds"][key] for key in rows["key"].tolist()]}
    return Table({name: known[name] for name in ("key", *columns)})
