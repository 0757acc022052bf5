"""Praat's TextGrids as text: long, short or chronological."""

import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import UnicodeDammit

from accent.corpus.textfiles import read_bytes
from accent.errors import AccentError

Intervals = list[tuple[float, float, str]]
# Praat reads only strings and free-standing numbers. All else, such as `xmin =` or `item [1]:`, is comment.
TOKEN = re.compile(r'"((?:[^"]|"")*)"|!.*|([-+]?\d\S*)|\S+')


def _tiers(values: Iterator[str]) -> list[tuple[str, Intervals | None]]:
    """Each tier's name and intervals. A tier of points has none."""

    def opening() -> tuple[str, Intervals | None]:
        kind, name, _, _ = next(values), next(values), float(next(values)), float(next(values))
        return name, {"IntervalTier": Intervals(), "TextTier": None}[kind]

    def add(intervals: Intervals | None) -> None:
        if intervals is None:
            float(next(values)), next(values)
        else:
            intervals.append((float(next(values)), float(next(values)), next(values).strip()))

    chronological = "chronological" in (form := next(values))
    if not chronological and form != "TextGrid" and next(values) != "TextGrid":
        raise ValueError("it holds another kind of object")
    float(next(values)), float(next(values))
    tiers = []
    for _ in range(int(next(values, "0"))):
        tiers.append(opening())
        for _ in range(0 if chronological else int(next(values))):
            add(tiers[-1][1])
    for number in values if chronological else ():
        add(tiers[int(number) - 1][1])
    return tiers


def read_textgrid(path: Path) -> dict[str, Intervals]:
    """The labelled intervals of each interval tier. As in Praat, what is not Unicode is Western text."""
    text = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    values = (it[2] or it[1].replace('""', '"') for it in TOKEN.finditer(text or "") if it.lastindex)
    try:
        tiers = _tiers(values)
    except ValueError, LookupError, StopIteration:
        raise AccentError(
            f'{path} is not a whole text TextGrid. In Praat, use "Save as text file".'
        ) from None
    named: dict[str, Intervals] = {}
    for number, (name, intervals) in enumerate(tiers, 1):
        if intervals is not None:
            twins = sum(other == name for other, _ in tiers[:number])
            named[name if twins == 1 else f"{name}_{twins}"] = [it for it in intervals if it[2]]
    return named
