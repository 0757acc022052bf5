"""Views of the utterance table. A view's row is a piece of one row, or several rows joined: its parents.

It has its parents' speaker, labels and fold, so whatever is fitted on one view can be tested on another.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from accent.corpus.table import Table, places_of
from accent.files import digest
from accent.kaldi.waves import Wave

WHOLE = "corpus"  # the rows as the user gave them


class Piece(NamedTuple):
    parents: list[str]  # keys
    seconds: float
    number: int = 0  # from 1 among the pieces of a row that is cut; 0 if nothing is cut
    own: dict[str, Any] = {}  # the columns that it does not inherit  # noqa: RUF012

    @property
    def key(self) -> str:
        """As wide as a row's key. A row that stays whole keeps its own."""
        if len(self.parents) == 1 and not self.number:
            return self.parents[0]
        place = [self.parents, max(self.number - 1, 0), *["clip"] * ("clip" in self.own)]
        return f"{self.parents[0].partition('-')[0]}-{digest(place)[:12]}"


# What makes a view: from one speaker's rows and their audio, each piece and its audio.
Cutter = Callable[[Table, list[Wave]], Iterable[tuple[Piece, Wave]]]


def view_table(whole: Table, pieces: Iterable[Piece]) -> Table:
    """A row a piece, in key order. Its id names every row that it came from, as `a + b` or `a#2`."""
    keys, ordered = _by_key(pieces)
    ids, texts = (dict(zip(whole["key"].tolist(), whole[name], strict=True)) for name in ("id", "text"))
    inherited = whole.where(places_of(whole["key"], [piece.parents[0] for piece in ordered]))
    columns = {name: values.tolist() for name, values in inherited.columns.items()}
    columns |= {name: [None] * len(ordered) for it in ordered[:1] for name in it.own.keys() - columns.keys()}
    for row, (parents, seconds, number, own) in enumerate(ordered):
        said = [texts[key] for key in parents]
        changed = {
            "id": " + ".join(ids[key] for key in parents) + (f"#{number}" if number else ""),
            "text": " ".join(said) if all(said) and not number else "",
            "seconds": seconds,
        }
        for name, value in (changed | own).items():
            columns[name][row] = value
    return Table(columns | {"key": keys, "parents": [" ".join(piece.parents) for piece in ordered]})


def _by_key(pieces: Iterable[Piece]) -> tuple[Sequence[str], Sequence[Piece]]:
    keyed = {piece.key: piece for piece in pieces}
    return sorted(keyed), [keyed[key] for key in sorted(keyed)]
