"""One fold of a family: fit it on the training rows, and score the test rows through what it saved."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from accent.corpus.sampling import spread_rows
from accent.corpus.table import Table
from accent.identification.familiarity import MOST_ROWS, Learner
from accent.identification.family import Classifier, Reader
from accent.identification.rows import Rows
from accent.identification.scores import FUSED, TEST, Systems, save_scores
from accent.parallel import blocks

CLIP_SCORES = "clips.npz"
BLOCK = 2048  # rows whose observations are held at a time
MOST_READS = 16  # of stored observations, since each read opens all their files


def save_fold(path: Path, rows: Rows, inner: Systems, tested: Table, test: Systems) -> None:
    """The score tables of the training and `tested` rows, in key order. Those of the clips go beside them."""
    keys, folds = (
        np.concatenate([rows.keys, tested["key"]]),
        np.r_[rows.inner, [TEST] * len(tested)].astype(int),
    )
    whole, order = np.r_[rows.whole, tested["clip"] == 0], np.argsort(keys)
    for file, places in ((path, order[whole[order]]), (path.with_name(CLIP_SCORES), order[~whole[order]])):
        names = [name for name in inner if file == path or "/" not in name or name.startswith(FUSED)]
        systems = {
            name: np.concatenate([inner[name], test.get(name, inner[name][:0])])[places] for name in names
        }
        save_scores(file, systems, keys[places], rows.accents, folds[places])


def _joined(parts: Sequence[Systems]) -> Systems:
    return {name: np.concatenate([part[name] for part in parts]) for name in (parts[0] if parts else ())}


def _observed(model: Classifier, read: Reader, observed: bool, keys: np.ndarray) -> Iterator[Sequence[Any]]:
    size = max(BLOCK, len(keys) // MOST_READS) if observed else BLOCK
    parts = (read(keys[block].tolist()) for block in blocks(len(keys), size))
    return parts if observed else map(model.observe, parts)


def vectors_of(model: Classifier, read: Reader, observed: bool, keys: np.ndarray) -> np.ndarray:
    return np.concatenate([model.vectors(part) for part in _observed(model, read, observed, keys)])


@dataclass(frozen=True)
class Validation:
    fit: Callable[[Rows, Path], Systems | None]
    load: Callable[[Path], Classifier]
    read: Reader  # of the view that is tested
    observed: bool  # whether that gives stored observations, and not speech

    def scores(self, folder: Path, keys: np.ndarray) -> Systems:
        model = self.load(folder)
        return _joined([model.classify(part) for part in _observed(model, self.read, self.observed, keys)])

    def learn_familiarity(self, rows: Rows, tested: Table, folder: Path, path: Path) -> None:
        """Add it to the model. `path` gets that of some test rows, with each accent left out in turn."""
        rows = rows.sample(MOST_ROWS)
        learner = Learner(vectors_of(self.load(folder), self.read, self.observed, rows.keys), rows)
        learner.fit().save(folder)
        tested = tested.where(tested["clip"] == 0)
        tested, found = tested.where(spread_rows(tested["accent"], tested["speaker_key"], MOST_ROWS)), []
        if len(tested) and len(rows.accents) > 2:
            vectors = vectors_of(self.load(folder), self.read, self.observed, tested["key"])
            found = [learner.fit(left)(vectors, tested["speech"]) for left in range(len(rows.accents))]
        np.savez(path, keys=tested["key"], familiarity=np.array(found))

    def run(self, fitted: Rows, rows: Rows, tested: Table, folder: Path, path: Path) -> None:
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
        save_fold(path, rows, inner, tested, self.scores(folder, tested["key"]))
