"""The view `cuts`, of pieces of even length: long rows are cut at pauses, and short ones joined."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from accent.corpus.pauses import cut_at_pauses
from accent.corpus.table import Speech, Table
from accent.corpus.views import Piece
from accent.kaldi.waves import Wave, joined


class PieceLength(NamedTuple):
    """Speech that is longer than `over` is cut into pieces of about `seconds`."""

    over: float
    seconds: float

    @classmethod
    def of(cls, chunk: float | None) -> PieceLength:
        return cls(1.5 * chunk, chunk) if chunk else cls(120, 30)

    def parts(self, seconds: float) -> int:
        return round(seconds / self.seconds) if seconds > self.over else 1

    def pieces(self, speech: Speech) -> list[Speech]:
        """Cutting leaves a transcript no place."""
        if (count := self.parts(speech.seconds)) == 1:
            return [speech]
        return [Speech(samples, speech.rate) for samples in cut_at_pauses(speech.samples, speech.rate, count)]


class Group(NamedTuple):
    """Rows that are joined, or one row and the number of pieces that it becomes."""

    rows: list[int]
    pieces: int = 1


def _reading_order(name: str) -> list[str | int]:
    return [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"(\d+)", name))]


def _joined(rows: list[int], seconds: np.ndarray, chunk: float) -> list[Group]:
    """Runs of rows of about equal length, so that no stub is left over."""
    lengths = seconds[rows] + 1e-6
    count = max(1, round(lengths.sum() / chunk))
    run = ((lengths.cumsum() - lengths / 2) * count / lengths.sum()).astype(int)
    return [Group(own.tolist()) for own in np.split(np.array(rows), np.flatnonzero(np.diff(run)) + 1)]


def layout(table: Table, chunk: float | None) -> list[Group]:
    """Rows are joined only within a speaker and part, in the order of their ids."""
    groups, short = [], defaultdict(list)
    for row, seconds in enumerate(table["seconds"].tolist()):
        if chunk and seconds < 0.75 * chunk:
            short[table["speaker_key"][row], table["part"][row]].append(row)
        else:
            groups.append(Group([row], PieceLength.of(chunk).parts(seconds)))
    for rows in short.values():
        rows.sort(key=lambda row: _reading_order(table["id"][row]))
        groups += _joined(rows, table["seconds"], PieceLength.of(chunk).seconds)
    return groups


def pieces_of(table: Table, group: Group) -> list[Piece]:
    parents, seconds = table["key"][group.rows].tolist(), float(table["seconds"][group.rows].sum())
    numbers = range(1, group.pieces + 1) if group.pieces > 1 else [0]
    return [Piece(parents, seconds / group.pieces, number) for number in numbers]


def cut(rows: Table, audio: list[Wave], rate: int, chunk: float | None) -> Iterator[tuple[Piece, Wave]]:
    for members, count in layout(rows, chunk):
        wave = joined([audio[row] for row in members])
        lengths = list(map(len, cut_at_pauses(wave.read(), rate, count))) if count > 1 else [wave.length]
        parts = [wave.part(*edges) for edges in pairwise(accumulate(lengths, initial=0))]
        yield from zip(pieces_of(rows, Group(members, len(parts))), parts, strict=True)
