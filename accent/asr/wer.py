"""Word error: a hypothesis lined up with its reference at sclite's costs."""

from collections.abc import Sequence

import kaldialign
import numpy as np

GAP = "<eps>"
COUNTS = ("correct", "substitutions", "deletions", "insertions")
Pairs = list[tuple[str, str]]


def line_up(reference: Sequence[str], hypothesis: Sequence[str] | None) -> Pairs:
    """Pairs of a reference word and a hypothesis word. A failed decode deletes every word."""
    return kaldialign.align(list(reference), list(hypothesis or []), GAP, sclite_mode=True)


def count(pairs: Pairs) -> np.ndarray:
    """The numbers that `COUNTS` names."""
    kinds = [3 if said == GAP else 2 if heard == GAP else int(said != heard) for said, heard in pairs]
    return np.bincount(np.array(kinds, dtype=int), minlength=len(COUNTS))
