"""What a loader yields, as typed rows with one spelling of each label."""

import functools
import math
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from accent.corpus.places import on_disk
from accent.files import digest

GENDERS = dict.fromkeys(("f", "female", "woman", "w", "female_feminine"), "f") | dict.fromkeys(
    ("m", "male", "man", "male_masculine"), "m"
)
LABELS = ("speaker", "accent", "part", "group", "fold_name")
FIELDS = {
    "path",
    "speaker",
    "accent",
    "id",
    "gender",
    "text",
    "start",
    "end",
    "channel",
    "fold",
    "part",
    "group",
}
NOTES = {"place", "left_out", "recipe", "seconds"}


@dataclass(slots=True)
class Row:
    place: str  # where the user finds the row
    id: str
    path: str  # absolute; with a command, the folder in which it runs
    recipe: str  # what makes the audio if there is no file: a shell command, or a demo speaker's description
    speaker: str
    accent: str
    gender: str
    text: str
    part: str
    group: str
    fold_name: str
    start: float
    end: float  # 0 for the end of the recording
    channel: int  # from 1; 0 for all
    left_out: str  # why the loader or the config does not want the row
    seconds: float = 0.0  # an estimate
    stamp: str = ""  # changes when the recording does
    skippable: bool = False
    fold: int = -1
    shard: str = ""
    count: int = 1  # the rows with these labels that it stands for

    @property
    def speaker_key(self) -> str:
        return _speaker_key(self.speaker)

    @property
    def key(self) -> str:
        return f"{self.speaker_key}-{digest(self.id)[:12]}"

    def __reduce__(self) -> tuple[type[Row], tuple[Any, ...]]:
        """Planning spools millions of rows, and pickle's own way with slots takes far longer."""
        return Row, _values(self)


_values = attrgetter(*(field.name for field in fields(Row)))


@functools.cache
def _speaker_key(speaker: str) -> str:
    return digest(plain(speaker))[:12]


def _printable(name: str) -> str:
    """The bytes of a file's name that are not UTF-8 become escapes."""
    return name.encode(errors="backslashreplace").decode()


@functools.cache
def tidy(label: str) -> str:
    return " ".join(
        unicodedata.normalize(
            "NFC", re.sub("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]", "", _printable(label))
        ).split()
    )


def plain(label: str) -> str:
    """What labels that differ only in case or spaces have in common."""
    return tidy(label).casefold().replace(" ", "")


def grouped(rows: Iterable[Row], field: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, field)].append(row)
    return dict(groups)


def share(rows: Iterable[Row], owner: str, field: str) -> None:
    """Where an owner's rows have one value of a field, it fills their empty cells."""
    for name, own in grouped(rows, owner).items():
        if name and len(values := {getattr(row, field) for row in own} - {""}) == 1:
            for row in own:
                setattr(row, field, min(values))


def _seconds(name: str, value: str) -> float:
    try:
        seconds = float(value.replace(",", ".") or 0)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ValueError(f'{name} is "{value}". Give seconds from the start of the recording, such as 62.5.')
    return seconds


def _whole(value: str) -> str:
    """A spreadsheet may have turned 2 into 2.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", value) if value else ""


def _channel(value: str) -> int:
    number = {"": 0, "left": 1, "l": 1, "a": 1, "right": 2, "r": 2, "b": 2}.get(value.lower())
    if number is None and not re.fullmatch(r"[1-9]\d?", value):
        raise ValueError(f'channel is "{value}". Channels count from 1: give 1 (left), 2 (right) and so on.')
    return int(value) if number is None else number


def make_row(given: Mapping[str, object], folder: str, place: str) -> Row:
    """Raises `ValueError` with a message for the user."""
    if unknown := given.keys() - FIELDS - NOTES:
        raise ValueError(f"unknown field {min(unknown)!r}. Known: {', '.join(sorted(FIELDS))}.")
    cell = defaultdict(
        str, {name: str(it).strip() for name, it in given.items() if it is not None and it == it}
    )
    for name in ("path", "speaker"):
        if not cell[name] and not cell["left_out"]:
            raise ValueError(f"the {name} is empty. Fill it in, or remove the row.")
    if "\0" in cell["path"]:
        raise ValueError("the path has a NUL character in it.")
    start, end = _seconds("start", cell["start"]), _seconds("end", cell["end"])
    if cell["end"] and end <= start:
        raise ValueError(f"the segment ends at {end:g} s, which is not after its start at {start:g} s.")
    channel = _channel(_whole(cell["channel"]))
    # Strings, because pathlib would double the time that planning takes.
    written = (
        cell["path"].removeprefix(folder + os.sep) if isinstance(given.get("path"), Path) else cell["path"]
    )
    if "\\" in written and not Path(folder, written).exists():
        written = written.replace("\\", "/")
    path = on_disk(os.path.join(folder, os.path.expanduser(written)))  # noqa: PTH111, PTH118
    name = written + (f":{start:.10g}-{end:.10g}".removesuffix("-0") if start or end else "")
    return Row(
        place=place,
        id=_printable(cell["id"] or name + (f":channel{channel}" if channel else "")),
        path=path,
        recipe=cell["recipe"],
        speaker=tidy(cell["speaker"]),
        accent=tidy(cell["accent"]),
        gender=GENDERS.get(plain(cell["gender"]), ""),
        text=" ".join(unicodedata.normalize("NFC", cell["text"]).split()),
        part=tidy(cell["part"]),
        group=tidy(cell["group"]),
        fold_name=_whole(tidy(cell["fold"])),
        start=start,
        end=end,
        channel=channel,
        left_out=cell["left_out"],
        seconds=float(cell["seconds"] or 0),
    )


def unify_labels(rows: Sequence[Row]) -> None:
    """Give labels that differ only in case or spaces their commonest spelling."""
    for field in LABELS:
        counts = Counter[str]()
        for row in rows:
            counts[getattr(row, field)] += row.count
        best = {plain(label): label for label in sorted(counts, key=lambda label: (counts[label], label))}
        if len(best) < len(counts):
            for row in rows:
                setattr(row, field, best[plain(getattr(row, field))])
