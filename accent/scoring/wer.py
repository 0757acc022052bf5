"""Word error: a hypothesis lined up with its reference at sclite's costs."""

from collections.abc import Sequence

import numpy as np

GAP = "<eps>"
GAP_COST, SUBSTITUTION_COST = 3, 4
PAIRED, INSERTED, DELETED = range(3)
COUNTS = ("correct", "substitutions", "deletions", "insertions")
Pairs = list[tuple[str, str]]


def line_up(reference: Sequence[str], hypothesis: Sequence[str] | None) -> Pairs:
    """Pairs of a reference word and a hypothesis word. A failed decode deletes every word.

    Ties change the number of errors, and `kaldialign` breaks them otherwise than sclite, so it is not used.
    """
    said, heard = list(reference), list(hypothesis or [])
    words, gaps = np.array(heard, dtype=str), GAP_COST * np.arange(len(heard) + 1)
    moves = np.full((len(said) + 1, len(heard) + 1), INSERTED, dtype=np.int8)
    moves[1:, 0] = DELETED
    costs = gaps
    for row, word in enumerate(said, 1):
        paired = costs[:-1] + SUBSTITUTION_COST * (words != word)
        costs = costs + GAP_COST
        costs[1:] = np.minimum(costs[1:], paired)
        costs = np.minimum.accumulate(costs - gaps) + gaps
        skipped = np.where(costs[1:] == costs[:-1] + GAP_COST, INSERTED, DELETED)
        moves[row, 1:] = np.where(costs[1:] == paired, PAIRED, skipped)
    pairs = []
    while said or heard:
        move = moves[len(said), len(heard)]
        pairs.append((GAP if move == INSERTED else said.pop(), GAP if move == DELETED else heard.pop()))
    return pairs[::-1]


def count(pairs: Pairs) -> np.ndarray:
    """The numbers that `COUNTS` names."""
    kinds = [3 if said == GAP else 2 if heard == GAP else int(said != heard) for said, heard in pairs]
    return np.bincount(np.array(kinds, dtype=int), minlength=len(COUNTS))
