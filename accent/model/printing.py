"""What `accent predict` and `accent transcribe` print."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from accent.model.use import Answer
from accent.tsv import cell


def _record(answer: Answer, columns: Sequence[str]) -> dict[str, Any]:
    record = {
        **vars(answer),
        "path": str(answer.path),
        "probability": answer.probability and round(answer.probability, 4),
        "probabilities": {accent: round(value, 4) for accent, value in answer.probabilities.items()},
    }
    return {name: record[name] for name in (*columns, "probabilities")}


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
