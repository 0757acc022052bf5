"""Word error by accent or any other label, and whether the gaps between labels are real."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from accent.scoring.intervals import FEW, Rate, gap
from accent.scoring.scored import UNLABELLED, Row, Scored, groups
from accent.scoring.statistics import INTERVAL, holm, percent, rounded_p

REST = "rest"
RATE = ["words", "errors", "wer", *INTERVAL, "speakers"]
GAP_TEST = ["against", "difference", *INTERVAL, "p", "note"]


def _sums(scored: Scored, rows: np.ndarray | slice) -> np.ndarray:
    """(2, speakers): errors and words."""
    return np.array([scored.references.by_speaker(values, rows) for values in (scored.errors, scored.words)])


def rate_cells(scored: Scored, rows: np.ndarray | slice = slice(None)) -> Row:
    errors, words = _sums(scored, rows)
    rate = Rate(errors, words)
    return [int(words.sum()), int(errors.sum()), *map(percent, [rate.value, *rate.interval()]), rate.speakers]


def rate_rows(scored: Scored, labels: pd.Categorical[str]) -> Iterator[Row]:
    return ([label, *rate_cells(scored, rows)] for label, rows in groups(labels))


def gap_rows(scored: Scored, labels: pd.Categorical[str], reference: str | None = None) -> Iterator[Row]:
    """Each label against `reference`, or the other labels. Unlabelled rows could be of either side."""
    members = {label: rows for label, rows in groups(labels) if label != UNLABELLED}
    if len(members) < 2:
        return
    base = _sums(scored, members[reference] if reference else np.flatnonzero(labels != UNLABELLED))
    found = []
    for label, rows in members.items():
        if label != reference:
            sums = _sums(scored, rows)
            own, other = Rate(*sums), Rate(*(base if reference else base - sums))
            side = "" if own.speakers < FEW else " on the other side"
            least = other.speakers if side else own.speakers
            note = f"too few speakers{side} to test: {least}, and it takes {FEW}" if least < FEW else ""
            found.append((label, gap(own, other), note))
    raw = [figures.p for _, figures, _ in found]
    corrected = raw if len(members) == 2 else holm(raw)  # two labels make one test, seen from both sides
    for (label, figures, note), p in zip(found, corrected, strict=True):
        yield [label, reference or REST, *map(percent, figures[:3]), rounded_p(p), note]
