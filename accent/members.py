"""What the families share that are a fusion of linear classifiers: a fold's rows, and its score tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.corpus.folds import inner_folds
from accent.corpus.table import Table, scored_rows, speaker_weights, training_rows
from accent.scores import TEST, ScoreTable, save_scores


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
