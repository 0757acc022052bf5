"""Result tables, in which users' text stays text when a spreadsheet opens them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

FORMULA = re.compile(r"'*[=+\-@\t\r]")


def cell(value: object) -> str:
    """Text that could be a formula gets a leading apostrophe. A missing number is left empty."""
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write numbers as they are given, so round them first."""
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(map(cell, row) for row in rows)


def iterate_tsv(path: Path) -> Iterator[dict[str, str]]:
    """The rows that `write_tsv` wrote, as text."""
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield {
                name: text.removeprefix("'") if FORMULA.match(text) else text for name, text in row.items()
            }


def read_tsv(path: Path) -> list[dict[str, str]]:
    return list(iterate_tsv(path))
