"""What `accent predict` and `accent transcribe` print and write."""

import csv
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from accent.errors import AccentError, stop
from accent.model.use import Answer
from accent.recognition.subtitles import srt
from accent.tsv import cell


def _record(answer: Answer, columns: Sequence[str]) -> dict[str, Any]:
    record = {
        **vars(answer),
        "path": str(answer.path),
        "probability": answer.probability and round(answer.probability, 4),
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


def print_answers(answers: Iterable[Answer], accents: Sequence[str], transcribed: bool, as_json: bool) -> int:
    """Print a row an answer as it comes, or one JSON list. Returns how many files could not be read."""
    columns = ["path", "accent", *["text"] * transcribed, "probability", "note"]
    shown = [] if transcribed else accents
    writer, records, failures = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n"), [], 0
    for number, answer in enumerate(answers):
        record = _record(answer, columns)
        if answer.failed:
            failures += 1
            print(f"{answer.path}: {answer.note}.", file=sys.stderr)
        if as_json:
            records.append(record)
            continue
        if not number:
            writer.writerow([*columns, *(f"p({accent})" for accent in shown)])
        record["accent"] = "no answer" if answer.accent is None else answer.accent
        writer.writerow(map(cell, [*map(record.get, columns), *map(record["probabilities"].get, shown)]))
        sys.stdout.flush()
    if as_json:
        print(json.dumps(records, ensure_ascii=False, indent=1))
    return failures
