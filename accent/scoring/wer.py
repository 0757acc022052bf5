"""Word error: hypotheses lined up with their references at sclite's costs, many at a time.

Ties change the number of errors, and `jiwer` and `kaldialign` break them otherwise than sclite.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from accent.parallel import blocks

GAP = "<eps>"  # its number is 0
GAP_COST, SUBSTITUTION_COST = 3, 4
COUNTS = ("correct", "substitutions", "deletions", "insertions")
CELLS, DIAGONAL = 50_000_000, 60_000  # at most, in the tables of utterances that are lined up together
Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Alignment:
    """Pairs of a reference word and a hypothesis word, one utterance after another."""

    vocabulary: np.ndarray  # (words,) strings, of which the rest hold the numbers
    said: np.ndarray  # (pairs,)
    heard: np.ndarray  # (pairs,)
    starts: np.ndarray  # (utterances + 1,)

    def pairs(self, utterance: int) -> Pairs:
        own = slice(self.starts[utterance], self.starts[utterance + 1])
        return list(
            zip(*(self.vocabulary[side[own]].tolist() for side in (self.said, self.heard)), strict=True)
        )

    def utterances(self) -> np.ndarray:
        """The utterance of each pair."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def counts(self) -> np.ndarray:
        """(utterances, 4): the numbers that `COUNTS` names."""
        cells = len(COUNTS) * self.utterances() + _kinds(self.said, self.heard, 0)
        return np.bincount(cells, minlength=len(COUNTS) * (len(self.starts) - 1)).reshape(-1, len(COUNTS))


def _kinds(said: np.ndarray, heard: np.ndarray, gap: object) -> np.ndarray:
    return (said != heard).astype(np.int8) + (heard == gap) + np.int8(2) * (said == gap)


def _fill(said: np.ndarray, heard: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each cell is best reached by a pair, and by an insertion, from (1 + words, utterances) arrays.

    Cell (row, column) is at `offsets[row + column] + row`. Its score is what its path saves over gaps alone.
    The cells of an antidiagonal need only the two before it, so all are filled at once.
    """
    rows, columns, backwards = len(said) - 1, len(heard) - 1, heard[::-1].copy()
    is_pair, is_insertion = np.empty((2, rows * columns + 1, said.shape[1]), dtype=bool)
    older, old, new = np.zeros((3, *said.shape), dtype=np.min_scalar_type(2 * GAP_COST * min(rows, columns)))
    offsets, filled = np.zeros(rows + columns + 1, dtype=int), 0
    for diagonal in range(2, rows + columns + 1):
        low, high = max(1, diagonal - columns), min(rows + 1, diagonal)
        own, above, cells = slice(low, high), slice(low - 1, high - 1), slice(filled, filled + high - low)
        same = said[own] == backwards[columns - diagonal + low : columns - diagonal + high]
        paired = older[above] + same.view(np.uint8) * SUBSTITUTION_COST
        paired += 2 * GAP_COST - SUBSTITUTION_COST
        best = np.maximum(np.maximum(old[own], old[above]), paired, out=new[own])
        np.equal(best, paired, out=is_pair[cells])
        np.equal(best, old[own], out=is_insertion[cells])
        offsets[diagonal], filled, older, old, new = filled - low, cells.stop, old, new, older
    return is_pair, is_insertion, offsets


def _trace(said: np.ndarray, heard: np.ndarray, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """The pairs (2, steps, utterances), last first, of utterances whose lengths are `row` and `column`."""
    (is_pair, is_insertion, offsets), each = _fill(said, heard), np.arange(len(row))
    steps = [(np.zeros(len(row), dtype=said.dtype),) * 2]
    while (diagonal := row + column).any():
        cell = (offsets[diagonal] + row) * len(row) + each
        pair, insertion = is_pair.take(cell, mode="clip"), is_insertion.take(cell, mode="clip")
        # sclite prefers a pair to an insertion, and an insertion to a deletion.
        up = (row > 0) & (pair | ~insertion | (column == 0))
        left = (column > 0) & (pair | insertion | (row == 0))
        steps.append((said[row, each] * up, heard[column, each] * left))
        row, column = row - up, column - left
    return np.array(steps).transpose(1, 0, 2)


def _batches(rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
    """Utterances of like length."""
    longest = np.maximum(rows, columns) + 1
    band = np.ceil(5 * np.log2(longest))
    for one in np.unique(band):
        members = np.flatnonzero(band == one)
        length = int(longest[members].max())
        size = max(1, min(CELLS // length**2, DIAGONAL // length))
        yield from (members[block] for block in blocks(len(members), size))


class _Words:
    """Texts as the numbers of their words."""

    def __init__(self, texts: Iterable[Sequence[str]], numbers: defaultdict[str, int]) -> None:
        lengths: list[int] = []

        def measured() -> Iterator[Sequence[str]]:
            for words in texts:
                lengths.append(len(words))
                yield words

        words = itertools.chain([GAP], itertools.chain.from_iterable(measured()))
        self.numbers = np.fromiter(map(numbers.__getitem__, words), dtype=np.int32)
        self.lengths = np.array(lengths, dtype=int)
        self.before = np.cumsum(self.lengths) - self.lengths

    def padded(self, batch: np.ndarray) -> np.ndarray:
        """(1 + words, utterances). What lies outside an utterance has no bearing on its alignment."""
        places = np.arange(self.lengths[batch].max() + 1)[:, None] + self.before[batch]
        return self.numbers.take(places, mode="clip")


def align(references: Iterable[Sequence[str]], hypotheses: Iterable[Sequence[str]]) -> Alignment:
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    said, heard = _Words(references, numbers), _Words(hypotheses, numbers)
    for words in (said, heard):  # narrow numbers are quicker to compare
        words.numbers = words.numbers.astype(np.min_scalar_type(len(numbers)))
    lengths, traced = np.zeros_like(said.lengths), []
    for batch in _batches(said.lengths, heard.lengths):
        steps = _trace(said.padded(batch), heard.padded(batch), said.lengths[batch], heard.lengths[batch])
        steps = steps[:, ::-1].transpose(0, 2, 1)
        used = (steps[0] | steps[1]) > 0
        lengths[batch] = used.sum(axis=1)
        traced.append((batch, steps[0][used], steps[1][used]))
    starts = np.concatenate([[0], np.cumsum(lengths)])
    first, second = np.empty((2, starts[-1]), dtype=np.int32)
    for batch, *sides in traced:
        shifts = starts[batch + 1] - np.cumsum(lengths[batch])
        places = np.repeat(shifts, lengths[batch]) + np.arange(len(sides[0]))
        first[places], second[places] = sides
    return Alignment(np.array(list(numbers), dtype=object), first, second, starts)


def line_up(reference: Sequence[str], hypothesis: Sequence[str] | None) -> Pairs:
    """One utterance's pairs. A failed decode deletes every word."""
    return align([reference], [hypothesis or []]).pairs(0)


def count(pairs: Pairs) -> np.ndarray:
    """The numbers that `COUNTS` names."""
    said, heard = np.array(pairs, dtype=object).reshape(-1, 2).T
    return np.bincount(_kinds(said, heard, GAP), minlength=len(COUNTS))
