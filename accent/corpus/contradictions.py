"""Faults that no setting skips, because no reading of the corpus is safe."""

import functools
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from accent.corpus.rows import Row, grouped, plain, share
from accent.corpus.table import ALL, Table, scored_rows, training_rows

MAX_ROWS = 500_000
MAX_ACCENTS = 250
MIN_TRAINING_SPEAKERS = 2  # so that every inner fold still trains on every accent
ONE_EACH = {
    "accent": "has accents {} and {}. Give each speaker one accent, or set `drop_conflicting: true`.",
    "gender": "has genders {} and {}. Give each speaker one gender, or set `drop_conflicting: true`.",
    "fold_name": "is in folds {} and {}. Give each speaker one fold, or drop the fold column.",
    "group": "is in groups {} and {}. Give each speaker one group.",
}
TOO_FEW = "Merge it with another (`rename`), or leave it out (`min_speakers` or `accents`)."


def _conflicts(rows: Sequence[Row], owner: str, field: str, message: str) -> Iterator[str]:
    """Owners with two values of a field. The others' rows get their one value."""
    share(rows, owner, field)
    for name, own in grouped(rows, owner).items():
        values = {value: holders[0] for value, holders in grouped(own, field).items() if value}
        if name and len(values) > 1:
            first, second, *_ = values
            yield f'{values[second].place}: {owner} "{name}" {message.format(first, second)}'


def _segment(row: Row) -> tuple[object, ...]:
    return os.path.normpath(row.path), row.recipe, row.start, row.end, row.channel


def _overlap(row: Row, other: Row) -> bool:
    alike = row.channel == other.channel or not (row.channel and other.channel)
    return alike and max(row.start, other.start) < min(row.end or math.inf, other.end or math.inf)


def heard_before(tested: Sequence[Row], baseline: Sequence[Row]) -> Iterator[str]:
    """Rows that share any stretch of a recording with the baseline's."""
    real, heard = functools.cache(os.path.realpath), defaultdict(list)
    for row in baseline:
        heard[real(row.path), row.recipe].append(row)
    for row in tested:
        if any(_overlap(row, other) for other in heard.get((real(row.path), row.recipe), ())):
            yield f"{row.place}: this test speech also trains the baseline. Give the baseline other speech."


def among_rows(rows: Sequence[Row], labelled: bool) -> Iterator[str]:
    ids: dict[str, Row] = {}
    segments: dict[tuple[object, ...], Row] = {}
    for row in rows:
        if (other := ids.setdefault(row.id, row)) is not row:
            yield f'{row.place}: the id "{row.id}" is repeated from {other.place}. List each utterance once.'
        elif (other := segments.setdefault(_segment(row), row)) is not row:
            yield f"{row.place}: the same audio is listed at {other.place}. List each utterance once."
    for field in ONE_EACH if labelled else ["gender"]:
        yield from _conflicts(rows, "speaker", field, ONE_EACH[field])
    if not labelled:
        return
    yield from _conflicts(rows, "group", "fold_name", "is in folds {} and {}. Give each group one fold.")
    if total := next((row for row in rows if plain(row.accent) == ALL), None):
        yield (
            f'{total.place}: the accent "{total.accent}" has the name of the tables\' total row. '
            f"Give it another with `rename: {{{total.accent}: NAME}}`."
        )
    if bare := [row for row in rows if not row.accent]:
        yield (
            f'{bare[0].place}: speaker "{bare[0].speaker}" has no accent ({len(bare)} of {len(rows)} rows '
            "have none). "
            "Fill it in, or set `drop_unlabelled: true`."
        )
    if 0 < len(bare := [row for row in rows if not row.fold_name]) < len(rows):
        yield (
            f'{bare[0].place}: speaker "{bare[0].speaker}" has no fold. Give all speakers one, '
            "or drop the column."
        )
    if (count := len({row.accent for row in rows})) > MAX_ACCENTS:
        yield (
            f"The corpus has {count} accents, and the limit is {MAX_ACCENTS}. "
            "Use `min_speakers` or `accents`."
        )


def speakers_by_accent(table: Table, rows: np.ndarray | slice = slice(None)) -> Counter[str]:
    pairs = set(zip(table["speaker"][rows].tolist(), table["accent"][rows].tolist(), strict=True))
    return Counter(accent for _, accent in pairs)


def in_folds(table: Table, folds: Sequence[int], accents: Sequence[str], least: int = 0) -> Iterator[str]:
    """What keeps the folds from being trained and tested. Each accent needs `least` speakers."""
    if len(accents) < 2:
        yield f'The corpus has one accent, "{accents[0]}". Identification needs at least two.'
    everyone = speakers_by_accent(table)
    training = {
        fold: speakers_by_accent(table, training_rows(table, fold)) for fold in [*map(str, folds), ALL]
    }
    names = dict(zip(map(str, table["fold"].tolist()), table["fold_name"].tolist(), strict=True))
    for accent in accents:
        fold = min(training, key=lambda fold: training[fold][accent])
        if everyone[accent] < least:
            yield (
                f'Accent "{accent}" has {everyone[accent]} speakers, and {least} folds need {least}. '
                f"{TOO_FEW}"
            )
        elif training[fold][accent] < MIN_TRAINING_SPEAKERS:
            yield (
                f'Accent "{accent}" has {training[fold][accent]} training speakers when fold '
                f"{names.get(fold, fold)} "
                f"is tested, and needs {MIN_TRAINING_SPEAKERS}. Spread it over more folds or groups. Or: "
                f"{TOO_FEW}"
            )
    for number in folds:
        if not scored_rows(table, str(number)).any():
            yield (
                f"Fold {names.get(str(number), number)} has no usable rows to test. "
                "See `parts.test` and `folds`."
            )
