"""References made ready for scoring, and one system's errors on them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from accent.corpus.table import Table
from accent.errors import AccentError
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.wer import Alignment, align

Row = list[object]
EVERYONE, UNLABELLED = "all", "(none)"
NO_LABEL = {"", "na", "n/a", "#n/a", "nan", "none", "null"}
MAX_WORDS = 30_000  # lining up takes two bytes for each pair of words


class References:
    """The rows that have words, in the order of their keys."""

    def __init__(self, table: Table, normalise: Callable[[str], str]) -> None:
        table = table.where(np.argsort(table["key"]))
        texts = np.array([normalise(text) for text in table["text"]], dtype=object)
        self.normalise, self.wordless = normalise, table["id"][texts == ""].tolist()
        self.rows, self.texts = table.where(texts != ""), texts[texts != ""].tolist()
        if not self.texts:
            raise AccentError("No reference has any words. Give the transcripts, in a column called text.")
        self.speaker, _ = pd.factorize(self.rows["speaker_key"], sort=True)
        self.first = np.unique(self.speaker, return_index=True)[1]  # a row of each speaker
        self.accents = self.labels("accent")
        if EVERYONE in self.accents.categories:
            raise AccentError(f'An accent is called "{EVERYONE}", as the total is. Give it another name.')

    def labels(self, column: str) -> pd.Categorical[str]:
        values = pd.Series(self.rows.columns.get(column, [""] * len(self.rows))).astype(str)
        return pd.Categorical(values.mask(values.str.lower().isin(NO_LABEL), UNLABELLED))

    def by_speaker(self, values: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A value a row, added up over `rows` for every speaker."""
        return np.bincount(self.speaker[rows], values[rows], len(self.first))


def groups(labels: pd.Categorical[str]) -> Iterator[tuple[str, np.ndarray]]:
    """Each label and its rows, with the unlabelled last. Nothing if no row has a label."""
    series = pd.Series(labels)
    rows = series.groupby(series, observed=True).indices
    if set(rows) != {UNLABELLED}:
        for label in sorted(map(str, rows), key=lambda label: (label == UNLABELLED, label)):
            yield label, np.asarray(rows[label])


@dataclass(frozen=True)
class Scored:
    hypotheses: Hypotheses
    references: References
    texts: list[str]  # normalised, one a reference
    alignment: Alignment
    counts: np.ndarray  # (references, 4), as `COUNTS` names them
    errors: np.ndarray  # (references,)
    words: np.ndarray  # (references,)

    @property
    def name(self) -> str:
        return self.hypotheses.system

    def problems(self) -> Iterator[tuple[str, str]]:
        """The id of each hypothesis that is `missing`, `empty` or `extra`, and which."""
        rows = self.references.rows
        for key, name, text in zip(rows["key"].tolist(), rows["id"], self.texts, strict=True):
            if not text:
                yield name, "missing" if self.hypotheses.texts.get(key) is None else "empty"
        yield from ((name, "extra") for name in self.hypotheses.extra)


def _split(texts: Sequence[str], ids: np.ndarray) -> Iterator[list[str]]:
    for at, words in enumerate(map(str.split, texts)):
        if len(words) > MAX_WORDS:
            raise AccentError(
                f'"{ids[at]}" has {len(words):,} words, and the limit is {MAX_WORDS:,}. Split it.'
            )
        yield words


def score(hypotheses: Hypotheses, references: References) -> Scored:
    """Every reference counts. One that the system has no hypothesis for is all deletions."""
    rows = references.rows
    texts = [references.normalise(hypotheses.texts.get(key) or "") for key in rows["key"].tolist()]
    alignment = align(_split(references.texts, rows["id"]), _split(texts, rows["id"]))
    counts = alignment.counts()
    errors, words = counts[:, 1:].sum(axis=1), counts[:, :3].sum(axis=1)
    return Scored(hypotheses, references, texts, alignment, counts, errors, words)
