"""Keeping scored sentences from the language model and from adaptation, and the view `sides`.

Rows that repeat a scored sentence do not adapt. Where that would take most of the adaptation speech, as
when everyone reads one passage, the shared text is parted into a side that is scored and one that adapts.
"""

from collections.abc import Iterator

import numpy as np

from accent.corpus.repeats import repeats, sentences
from accent.corpus.table import Table, tested_rows, units_of
from accent.corpus.text import normalise
from accent.corpus.views import Piece, view_table
from accent.files import digest
from accent.kaldi.waves import Wave

PASSAGE_WORDS = 40  # a longer text with no sentence end in it is cut at its middle word


def shared_rows(rows: Table, leave_one_out: bool) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the scored rows whose sentences could adapt their model, and of the rows that would do it."""
    spoken = list(
        zip((units_of(rows) if leave_one_out else rows["fold"]).tolist(), rows["text"], strict=True)
    )
    masks = tested_rows(rows), rows["adapt"].copy()
    for mask, found in zip(
        masks, repeats(*([spoken[at] for at in np.flatnonzero(m)] for m in masks)), strict=True
    ):
        mask[mask] = found
    return masks


def adapting_seconds(rows: Table) -> float:
    return float(rows["seconds"][rows["adapt"] & (rows["text"] != "")].sum())


def halves(text: str) -> list[str]:
    """The text cut at the sentence end nearest to its middle, or whole if it is one sentence."""
    parts = sentences(text)
    if len(parts) < 2 and len(normalise(text)) > PASSAGE_WORDS:
        parts = [f"{word} " for word in text.split()]
    before = np.cumsum([len(normalise(part)) for part in parts])
    inside = [at for at, words in enumerate(before) if 0 < words < before[-1]]
    if not inside:
        return [text]
    cut = 1 + min(inside, key=lambda at: abs(2 * before[at] - before[-1]))
    return ["".join(parts[:cut]).strip(), "".join(parts[cut:]).strip()]


def plan_sides(rows: Table, shared: np.ndarray, leave_one_out: bool, can_cut: bool) -> list[Piece]:
    """The first half of a `shared` passage is scored. Single sentences go to either side in turn."""
    cut = {text: halves(text) if can_cut else [text] for text in set(rows["text"][shared])}
    names = {text: digest(normalise(text)) for text, parts in cut.items() if len(parts) == 1}
    turn = {name: place % 2 for place, name in enumerate(sorted(set(names.values())))}
    pieces = []
    columns = (rows[name].tolist() for name in ("key", "text", "seconds", "test", "adapt"))
    for parted, key, text, seconds, test, adapt in zip(shared, *columns, strict=True):
        parts = cut[text] if parted else [text]
        for number, part in enumerate(parts, len(parts) - 1):
            side = None if not parted else number - 1 if number else turn[names[text]]
            own = {"text": part, "test": test and side != 1, "adapt": adapt and side != 0}
            pieces.append(Piece([key], seconds / len(parts), number, own))
    view = view_table(rows, pieces)
    still = set(view["key"][shared_rows(view, leave_one_out)[1]].tolist())
    return [it._replace(own={**it.own, "adapt": False}) if it.key in still else it for it in pieces]


def cut_sides(
    rows: Table, audio: list[Wave], planned: dict[str, list[Piece]], ends: dict[str, int]
) -> Iterator[tuple[Piece, Wave]]:
    """`ends` has the sample at which each row is cut. One that needs a cut and has none is left out."""
    for key, wave in zip(rows["key"].tolist(), audio, strict=True):
        first, *rest = planned[key]
        if not rest:
            yield first, wave
        elif key in ends:
            yield from zip(
                planned[key], (wave.part(0, ends[key]), wave.part(ends[key], wave.length)), strict=True
            )
