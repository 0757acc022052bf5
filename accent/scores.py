"""The score table, and what a family's loaded model must do to fill one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from accent.corpus.table import Speech

TEST = -1


@dataclass(frozen=True)
class ScoreTable:
    """One system's scores in one fold: the test rows, and out-of-sample rows for the training speakers."""

    system: str
    keys: np.ndarray  # (rows,) utterance keys, sorted
    accents: np.ndarray  # (accents,) labels, sorted
    scores: np.ndarray  # (rows, accents), higher is likelier
    inner: np.ndarray  # (rows,) the inner fold that held a training row out, or TEST

    @property
    def is_test(self) -> np.ndarray:
        return self.inner == TEST

    @property
    def predicted(self) -> np.ndarray:
        return self.accents[self.scores.argmax(axis=1)]


class Scorer(Protocol):
    """What `accent.<family>.model.load(folder)` returns."""

    def score(self, speech: Sequence[Speech], threads: int = 1) -> np.ndarray:
        """The family's headline scores, (len(speech), accents). No row depends on another."""
        ...


def save_scores(path: Path, tables: Sequence[ScoreTable]) -> None:
    """Write the tables of systems that share their rows. A family's headline system goes first."""
    first = tables[0]
    with path.open("wb") as file:
        np.savez(
            file,
            systems=np.array([table.system for table in tables]),
            scores=np.stack([table.scores for table in tables]),
            keys=first.keys.astype(str),
            accents=first.accents.astype(str),
            inner=first.inner,
        )


def load_scores(path: Path) -> list[ScoreTable]:
    with np.load(path) as file:
        keys, accents, inner = file["keys"], file["accents"], file["inner"]
        return [
            ScoreTable(str(system), keys, accents, scores, inner)
            for system, scores in zip(file["systems"], file["scores"], strict=True)
        ]
