"""How a job gets its utterance table: the plan's rows, less those that decoding rejected.

The two halves travel apart. What decoding kept is an input of the job, and changes only with the audio. The
rows are a listing that Snakemake does not track, so that an edit reruns only the jobs that read its column.
Marking a whole table `ancient` would not do: below a job that reruns, Snakemake compares no params.
"""

import contextlib
import functools
import json
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from accent.corpus.dataset import Dataset
from accent.corpus.table import Table, column
from accent.corpus.views import WHOLE, Piece, view_table
from accent.files import read_json, write_json

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

LEFT_OUT, SIDES, SHAPE = "left_out.jsonl", "sides.json", "shape.json"
DESCRIBED = ("shards", "audio", "synthetic", "digests", "notes")


class ListedTable(Table):
    """Reads a column when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self.files = {name: folder / f"{at}.json" for at, name in enumerate(read_json(folder / "names.json"))}
        self.read = functools.cache(lambda name: column(name, read_json(self.files[name])))

    def __getitem__(self, name: str) -> np.ndarray:
        return self.read(name)

    def __len__(self) -> int:
        return len(self["fold"])

    @property
    def names(self) -> list[str]:
        return list(self.files)

    @functools.cached_property
    def columns(self) -> dict[str, np.ndarray]:  # type: ignore[override]
        return {name: self[name] for name in self.files}


def save_listing(folder: Path, experiment: Experiment, alone: bool) -> None:
    """Write the listing unless it is there: its name is its digest. If `alone`, drop the old ones."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished, datasets = Path(tempfile.mkdtemp(dir=folder.parent)), experiment.datasets
        for name, dataset in datasets.items():
            (unfinished / name).mkdir()
            write_json(unfinished / name / "names.json", dataset.rows.names)
            for at, values in enumerate(dataset.rows.columns.values()):
                write_json(unfinished / name / f"{at}.json", values.tolist())
        with (unfinished / LEFT_OUT).open("w") as file:
            file.writelines(
                f"{json.dumps(row)}\n" for dataset in datasets.values() for row in dataset.left_out
            )
        write_json(unfinished / SIDES, datasets[experiment.recognised].pieces)
        shapes = {name: {it: getattr(own, it) for it in DESCRIBED} for name, own in datasets.items()}
        views = [name for name, own in datasets.items() if own.origin]
        write_json(unfinished / SHAPE, {"rate": experiment.rate, "datasets": shapes, "views": views})
        with contextlib.suppress(OSError):  # another process has just written the same
            unfinished.rename(folder)
    for old in set(folder.parent.iterdir()) - {folder} if alone else ():
        shutil.rmtree(old)


def listed_datasets(listing: Path) -> tuple[dict[str, Dataset], int]:
    """What planning gave, as far as a cluster's job needs it to read the Snakefile."""
    shape, datasets = read_json(listing / SHAPE), dict[str, Dataset]()
    for name, described in shape["datasets"].items():
        origin = datasets[WHOLE] if name in shape["views"] else None
        datasets[name] = Dataset(ListedTable(listing / name), origin=origin, **described)
    return datasets, shape["rate"]


def listed_rows(listing: Path, dataset: str, columns: Iterable[str] | None = None) -> Table:
    rows = ListedTable(listing / dataset)
    return Table(rows.columns if columns is None else {name: rows[name] for name in ("key", *columns)})


def left_out_rows(listing: Path) -> list[list[str]]:
    """The id, path and reason of each."""
    with (listing / LEFT_OUT).open() as file:
        return sorted(map(json.loads, file))


def load_table(listing: Path, kept: Path, columns: Sequence[str]) -> Table:
    """`kept` has the `seconds` of each good row by key or, for a view, its `pieces`."""
    found = read_json(kept)
    if "pieces" in found:
        inherited = set(ListedTable(listing / WHOLE).names) & {
            *columns,
            "id",
            "text",
            "seconds",
            "test",
            "adapt",
        }
        rows = view_table(listed_rows(listing, WHOLE, inherited), map(Piece._make, found["pieces"]))
    else:
        rows = listed_rows(listing, kept.parent.name, set(columns) - {"parents"}).find(list(found["seconds"]))
        rows = Table(rows.columns | {"seconds": list(found["seconds"].values()), "parents": rows["key"]})
    return Table({name: rows[name] if len(rows) else [] for name in ("key", *columns)})
