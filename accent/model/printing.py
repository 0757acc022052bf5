"""What `accent predict` and `accent transcribe` print and write."""

import csv
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from accent.errors import AccentError, stop
from accent.model.hearing import Answer
from accent.recognition.subtitles import srt
from accent.tsv import cell

NO_ANSWER = "no answer"


def _record(answer: Answer, columns: Sequence[str]) -> dict[str, Any]:
    record = {
        **{name: round(it, 4) if isinstance(it, float) else it for name, it in vars(answer).items()},
        "path": str(answer.path),
        "probabilities": {accent: round(value, 4) for accent, value in answer.probabilities.items()},
    }
    return {name: record[name] for name in (*columns, "probabilities")}


def subtitle_files(recordings: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """A new file in `folder` for each recording, with the subfolders in which the recordings differ."""
    places = {path: Path(os.path.abspath(path)) for path in recordings}  # noqa: PTH100
    top = Path(os.path.commonpath([place.parent for place in places.values()]))
    files = {path: folder / place.relative_to(top).with_suffix(".srt") for path, place in places.items()}
    owners: dict[Path, Path] = {}
    for path, file in files.items():
        if places[other := owners.setdefault(file, path)] != places[path]:
            raise AccentError(f"{other} and {path} would both have the subtitles {file}. Rename one.")
    stop(
        [f"{file} exists already. Move it away, or name another folder." for file in owners if file.exists()]
    )
    return files


def with_subtitles(answers: Iterable[Answer], files: Mapping[Path, Path]) -> Iterator[Answer]:
    for answer in answers:
        if not answer.failed:
            files[answer.path].parent.mkdir(parents=True, exist_ok=True)
            files[answer.path].write_text(srt(answer.segments), encoding="utf-8")
        yield answer


def _columns(transcribed: bool) -> list[str]:
    return ["path", "accent", *["text"] * transcribed, "probability", "note"]


def print_json(answers: Iterable[Answer], transcribed: bool) -> None:
    columns = [*_columns(transcribed), *["familiarity"] * (not transcribed)]
    print(json.dumps([_record(answer, columns) for answer in answers], ensure_ascii=False, indent=1))


def print_tsv(
    answers: Iterable[Answer], accents: Sequence[str], transcribed: bool, familiarity: bool
) -> None:
    """A row an answer, as it comes."""
    first, last = _columns(transcribed), ["familiarity"] * (familiarity and not transcribed)
    shown, writer = (
        [] if transcribed else accents,
        csv.writer(sys.stdout, delimiter="\t", lineterminator="\n"),
    )
    for number, answer in enumerate(answers):
        if not number:
            writer.writerow([*first, *(f"p({accent})" for accent in shown), *last])
        record: dict[str, Any] = _record(answer, first + last) | {
            "accent": NO_ANSWER if answer.accent is None else answer.accent
        }
        row = [*map(record.get, first), *map(record["probabilities"].get, shown), *map(record.get, last)]
        writer.writerow(map(cell, row))
        sys.stdout.flush()


def print_table(answers: Iterable[Answer]) -> None:
    """For a person at a terminal."""
    from rich.console import Console
    from rich.table import Column, Table

    def plain(text: object) -> str:
        return "".join(letter if letter.isprintable() else "?" for letter in str(text))

    rows = []
    for answer in answers:
        ranked = sorted(answer.probabilities.items(), key=lambda pair: -pair[1]) if answer.accent else []
        first, second = [f"{accent} {share:.0%}" for accent, share in ranked[:2]] or [NO_ANSWER, ""]
        familiarity = "" if answer.familiarity is None else f"{answer.familiarity:.2f}"
        rows.append(
            {
                "recording": answer.path,
                "accent": first,
                "runner-up": second,
                "familiarity": familiarity,
                "note": answer.note,
            }
        )
    used = [name for name in rows[0] if any(row[name] for row in rows)]
    table = Table(*(Column(name, overflow="fold") for name in used), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(plain(row[name]) for name in used))
    Console(markup=False, highlight=False, emoji=False).print(table)
