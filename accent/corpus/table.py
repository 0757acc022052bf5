"""The utterance table, and the only place that says which rows a fold may learn from.

Columns: `key` (fixed-width ASCII; rows are sorted by it, and a speaker's rows are adjacent), `id`, `path`,
`speaker`, `speaker_key`, `accent`, `gender` (`f`, `m` or empty), `text`, `part`, `group`, `seconds`, `shard`,
`fold` (from 0; negative for rows that are never tested), `fold_name` (as the user wrote it), and the roles
that `parts` gives a row: `test`, `train` and `adapt`. A view also has the keys of each row's `parents`.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from accent.files import read_json, write_json

ALL = "all"  # the fold that trains on every speaker and tests none
FREE_TEXT = ("id", "path", "text", "place", "recipe", "problem", "parents", "stamp", "speaker")


class Speech(NamedTuple):
    """An utterance as Kaldi hears it: dithered 16-bit mono samples at the experiment's rate."""

    samples: np.ndarray
    rate: int
    text: str = ""
    spans: np.ndarray | None = None  # (spans, 2): from when to when there is speech, if that has been found

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def spoken_spans(self) -> np.ndarray:
        """`spans`, or the whole if none is known."""
        return self.spans if self.spans is not None and len(self.spans) else np.array([[0, self.seconds]])


def column(name: str, values: ArrayLike) -> np.ndarray:
    """Fixed-width strings would pad every transcript to the longest one."""
    return np.asarray(values, dtype=object if name in FREE_TEXT else None)


class Table:
    """Columns of equal length, as arrays. It stands in for a data frame, which is slow to import."""

    def __init__(self, columns: Mapping[str, ArrayLike]) -> None:
        self.columns = {name: column(name, values) for name, values in columns.items()}

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def where(self, rows: np.ndarray | slice) -> Table:
        """The rows that a mask, an index array or a slice picks."""
        return Table({name: values[rows] for name, values in self.columns.items()})

    def find(self, keys: ArrayLike) -> Table:
        """The rows with these keys, in that order."""
        return self.where(np.array([self._places[key] for key in np.asarray(keys).tolist()], dtype=int))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self["key"].tolist())}

    def by_shard(self) -> list[Table]:
        return [self.where(self["shard"] == shard) for shard in dict.fromkeys(self["shard"].tolist())]

    def runs(self, name: str) -> dict[str, slice]:
        """The rows of each shard or speaker, in a table in key order, where they are adjacent."""
        values, starts, counts = np.unique(self[name], return_index=True, return_counts=True)
        return dict(zip(values.tolist(), map(slice, starts, starts + counts, strict=True), strict=True))

    def save(self, path: Path) -> None:
        write_json(path, {name: values.tolist() for name, values in self.columns.items()})

    @classmethod
    def load(cls, path: Path) -> Table:
        return cls(read_json(path))


def places_of(keys: ArrayLike, wanted: ArrayLike) -> np.ndarray:
    """Where each wanted key is among `keys`, in whatever order those are."""
    place = {key: row for row, key in enumerate(np.asarray(keys).tolist())}
    return np.array([place[key] for key in np.asarray(wanted).tolist()], dtype=int)


def held_out(table: Table, fold: str) -> np.ndarray:
    """Mask of all rows of the fold's test speakers."""
    return np.zeros(len(table), dtype=bool) if fold == ALL else table["fold"] == int(fold)


def training_rows(table: Table, fold: str, role: Literal["train", "adapt"] = "train") -> np.ndarray:
    """Mask of the rows from which anything in this fold may be fitted."""
    return ~held_out(table, fold) & table[role]


def scored_rows(table: Table, fold: str) -> np.ndarray:
    """Mask of the rows on which this fold is tested."""
    return held_out(table, fold) & table["test"]


def tested_rows(table: Table) -> np.ndarray:
    """Mask of the rows on which any fold is tested."""
    return table["test"] & (table["fold"] >= 0)


def units_of(table: Table) -> np.ndarray:
    """For each row, what is held out together with it: its speaker, or their whole group."""
    return np.where(table["group"] == "", table["speaker_key"], np.char.add("group ", table["group"]))


def even_weights(amounts: Mapping[str, float]) -> dict[str, float]:
    """Weights with which no speaker's amount of speech outweighs the median one's."""
    typical = float(np.median(list(amounts.values()))) if amounts else 0.0
    return {speaker: min(1.0, typical / amounts[speaker]) for speaker in sorted(amounts)}


def speaker_weights(speakers: np.ndarray) -> np.ndarray:
    """A weight a row, such that each speaker's rows add up to 1."""
    _, speaker, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    return 1.0 / counts[speaker]
