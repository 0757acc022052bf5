"""One fold of a family: fit it on the training rows, and score the test rows through what it saved."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.identification.family import Classifier, Reader
from accent.identification.rows import Rows
from accent.identification.scores import TEST, Systems, save_scores
from accent.parallel import blocks

BLOCK = 8192  # test rows whose observations are held at a time


def save_fold(path: Path, rows: Rows, inner: Systems, tested: np.ndarray, test: Systems) -> None:
    """The score tables of the training rows and of the rows with the keys `tested`, in key order."""
    keys = np.concatenate([rows.keys, tested])
    order = np.argsort(keys)
    systems = {name: np.concatenate([own, test.get(name, own[:0])])[order] for name, own in inner.items()}
    save_scores(
        path, systems, keys[order], rows.accents, np.r_[rows.inner, [TEST] * len(tested)][order].astype(int)
    )


def _joined(parts: Sequence[Systems]) -> Systems:
    return {name: np.concatenate([part[name] for part in parts]) for name in (parts[0] if parts else ())}


@dataclass(frozen=True)
class Validation:
    fit: Callable[[Rows, Path], Systems | None]
    load: Callable[[Path], Classifier]
    read: Reader  # of the view that is tested
    observed: bool  # whether that gives stored observations, and not speech

    def scores(self, folder: Path, keys: np.ndarray) -> Systems:
        model = self.load(folder)
        parts = (self.read(keys[block].tolist()) for block in blocks(len(keys), BLOCK))
        return _joined([model.classify(part if self.observed else model.observe(part)) for part in parts])

    def run(self, fitted: Rows, rows: Rows, tested: np.ndarray, folder: Path, path: Path) -> None:
        """`fitted` are the training rows of the view that is fitted on, and `rows` of the tested one."""
        folder.mkdir(parents=True, exist_ok=True)
        inner = self.fit(fitted, folder)
        if inner is None or not np.array_equal(fitted.keys, rows.keys):
            parts = []
            for number in np.unique(rows.inner):
                held = rows.where(rows.inner == number)
                with tempfile.TemporaryDirectory(dir=folder.parent) as other:
                    self.fit(fitted.where(~np.isin(fitted.speakers, held.speakers)), Path(other))
                    parts.append(self.scores(Path(other), held.keys))
            inner, rows = _joined(parts), rows.where(np.argsort(rows.inner, kind="stable"))
        save_fold(path, rows, inner, tested, self.scores(folder, tested) if len(tested) else {})
