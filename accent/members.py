"""What the families share that are a fusion of linear classifiers: a fold's rows, and its score tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from accent.corpus.folds import inner_folds
from accent.corpus.table import Table, scored_rows, speaker_weights, training_rows
from accent.scores import TEST, ScoreTable, save_scores

Member = TypeVar("Member")


@dataclass(frozen=True)
class Rows:
    """The rows of a fold's score table. Of a test row, only the key is known."""

    keys: np.ndarray  # (rows,)
    inner: np.ndarray  # (rows,) the inner fold, or TEST
    accents: np.ndarray  # (accents,)
    labels: np.ndarray  # (training rows,) places in `accents`
    weights: np.ndarray  # (training rows,) adding up to 1 for each speaker

    @classmethod
    def of(cls, table: Table, fold: str, count: int, seed: int) -> "Rows":
        trains = training_rows(table, fold)
        used, training = trains | scored_rows(table, fold), table.where(trains)
        inner = np.full(len(table), TEST)
        inner[trains] = inner_folds(training["speaker_key"], training["accent"], count, seed)
        accents = np.unique(table["accent"])
        labels = np.searchsorted(accents, training["accent"])
        return cls(table["key"][used], inner[used], accents, labels, speaker_weights(training["speaker_key"]))

    @property
    def training(self) -> np.ndarray:
        return self.inner != TEST

    def where(self, mask: np.ndarray) -> "Rows":
        kept = mask[self.training]
        return Rows(self.keys[mask], self.inner[mask], self.accents, self.labels[kept], self.weights[kept])

    def out_of_sample(self, score: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        """Scores of the training rows, by `score(seen, held)` on two masks of them for each inner fold."""
        inner = self.inner[self.training]
        parts = [score(inner != number, inner == number) for number in np.unique(inner)]
        return np.concatenate(parts)[np.argsort(np.argsort(inner, kind="stable"))]

    def merge(self, inner: np.ndarray, test: np.ndarray) -> np.ndarray:
        """The training rows' values and the test rows' as one array, in key order."""
        merged = np.empty((len(self.keys), *inner.shape[1:]))
        merged[self.training], merged[~self.training] = inner, test
        return merged

    def save(self, path: Path, systems: Mapping[str, np.ndarray]) -> None:
        tables = [ScoreTable(name, self.keys, self.accents, s, self.inner) for name, s in systems.items()]
        save_scores(path, tables)


def save_members(path: Path, members: Mapping[str, object]) -> None:
    """Write classifiers that are dataclasses of arrays. Their names may be any text."""
    arrays = {
        f"{n}.{part}": v for n, member in enumerate(members.values()) for part, v in vars(member).items()
    }
    np.savez(path, allow_pickle=False, names=np.array(list(members)), **arrays)


def load_members(path: Path, kind: type[Member]) -> dict[str, Member]:
    with np.load(path) as file:
        return {
            name: kind(**{part: file[f"{number}.{part}"] for part in kind.__annotations__})
            for number, name in enumerate(file["names"].tolist())
        }
