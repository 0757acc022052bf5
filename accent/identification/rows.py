"""A fold's training rows: all that a family, or the fusion of families, may learn from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from accent.corpus import folds
from accent.corpus.clips import with_clips
from accent.corpus.sampling import spread_rows
from accent.corpus.spans import load_spans
from accent.corpus.table import Table, speaker_weights, training_rows


def _weights(speakers: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return speaker_weights(np.char.add(speakers.astype(str), np.where(whole, "", " clip")))


@dataclass(frozen=True)
class Rows:
    accents: np.ndarray  # (accents,)
    keys: np.ndarray  # (rows,)
    speakers: np.ndarray  # (rows,)
    labels: np.ndarray  # (rows,) places in `accents`
    weights: np.ndarray  # (rows,) adding up to 1 for each speaker's whole rows, and again for their clips
    inner: np.ndarray  # (rows,) the inner fold
    whole: np.ndarray  # (rows,) false for a clip, which repeats some speech of its speaker's whole rows
    seconds: np.ndarray  # (rows,) of speech, where that is known

    @classmethod
    def of(cls, table: Table, fold: str, inner_folds: int, seed: int) -> Rows:
        """A speaker has the same inner fold in every view."""
        accents, training = np.unique(table["accent"]), table.where(training_rows(table, fold))
        speakers, labels = training["speaker_key"], np.searchsorted(accents, training["accent"])
        clip, seconds = (training.columns.get(name, np.zeros(len(training))) for name in ("clip", "speech"))
        inner = folds.inner_folds(training, inner_folds, seed)
        return cls(
            accents,
            training["key"],
            speakers,
            labels,
            _weights(speakers, clip == 0),
            inner,
            clip == 0,
            seconds,
        )

    def where(self, mask: np.ndarray) -> Rows:
        return Rows(self.accents, *(values[mask] for name, values in vars(self).items() if name != "accents"))

    def sample(self, most: int) -> Rows:
        """At most so many whole rows and as many clips, with each speaker's weight kept."""
        kinds = (np.flatnonzero(self.whole == kind) for kind in (True, False))
        kept = self.where(
            np.concatenate([at[spread_rows(self.labels[at], self.speakers[at], most)] for at in kinds])
        )
        return replace(kept, weights=_weights(kept.speakers, kept.whole))

    def out_of_sample(self, score: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        """Scores of all the rows, by `score(seen, held)` on two masks of them for each inner fold."""
        parts = [score(self.inner != number, self.inner == number) for number in np.unique(self.inner)]
        return np.concatenate(parts)[np.argsort(np.argsort(self.inner, kind="stable"))]


def _heard(table: Table, clips: Table | None, spans: list[Path]) -> Table:
    return with_clips(table, clips, load_spans(spans))


HeardTable = Annotated[Table, _heard]  # the identified rows and the clips, as a step asks for them


def _training(heard: HeardTable, fold: str, inner_folds: int, seed: int) -> Rows:
    return Rows.of(heard, fold, inner_folds, seed)


FoldRows = Annotated[Rows, _training]
