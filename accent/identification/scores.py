"""The score table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.corpus.table import Table
from accent.scoring.statistics import speaker_sums

TEST = -1
NO_ANSWER = -1
FUSED = "fused"  # the system that joins all the families that need no transcript
Systems = dict[str, np.ndarray]  # each system's (rows, accents) scores; a row that it gives none is NaN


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


def given(scores: np.ndarray) -> np.ndarray:
    """Mask of the rows that have scores."""
    return ~np.isnan(scores[..., 0])


def answers(scores: np.ndarray) -> np.ndarray:
    """Each row's best accent by number, or `NO_ANSWER`."""
    return np.where(given(scores), scores.argmax(axis=-1), NO_ANSWER)


def by_speaker(scores: np.ndarray, speakers: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """(speakers, accents) in sorted order: the mean over the rows that have scores, weighted by length."""
    weights = (seconds * given(scores))[:, None]
    totals = speaker_sums(speakers, weights)
    return speaker_sums(speakers, np.nan_to_num(scores) * weights) / np.where(totals, totals, np.nan)


def scores_of(tables: Sequence[ScoreTable], keys: np.ndarray) -> np.ndarray:
    """(keys, accents) from one system's tables, with NaN for a key that is in none."""
    place = {key: at for at, key in enumerate(key for table in tables for key in table.keys.tolist())}
    scores = np.vstack([*(table.scores for table in tables), np.full(len(tables[0].accents), np.nan)])
    return scores[[place.get(key, -1) for key in keys.tolist()]]


def held_out_scores(scores: ScoreTable, scored: Table, rows: Table) -> np.ndarray:
    """The scores of `rows` of any view: their own, or failing that their speaker's, or else none."""
    known = scored.find(scores.keys)
    speakers = np.unique(known["speaker_key"]).tolist()
    found = dict(
        zip(speakers, by_speaker(scores.scores, known["speaker_key"], known["seconds"]), strict=True)
    )
    found |= dict(zip(scores.keys.tolist(), scores.scores, strict=True))
    none, names = np.full(len(scores.accents), np.nan), (rows[it].tolist() for it in ("key", "speaker_key"))
    return np.array([found.get(key, found.get(speaker, none)) for key, speaker in zip(*names, strict=True)])


def save_scores(
    path: Path,
    systems: Mapping[str, np.ndarray],
    keys: np.ndarray,
    accents: Sequence[str] | np.ndarray,
    inner: np.ndarray | int = TEST,
) -> None:
    """Write systems that share their rows. A family's headline system goes first."""
    np.savez(
        path,
        systems=list(systems),
        scores=list(systems.values()),
        keys=keys.astype(str),
        accents=np.array(accents, str),
        inner=np.broadcast_to(inner, len(keys)),
    )


def load_scores(path: Path) -> list[ScoreTable]:
    with np.load(path) as file:
        keys, accents, inner = file["keys"], file["accents"], file["inner"]
        return [
            ScoreTable(str(system), keys, accents, scores, inner)
            for system, scores in zip(file["systems"], file["scores"], strict=True)
        ]
