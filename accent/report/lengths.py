"""Accuracy and calibration against seconds of speech, from the test speakers' clips."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from accent.corpus.clips import LIMITS
from accent.corpus.table import ALL, Table, tested_rows
from accent.identification.fusion.model import WITH_TEXT, WITH_VECTORS
from accent.identification.fusion.training import evidence, fit
from accent.identification.rows import Rows
from accent.identification.scores import FUSED, ScoreTable, answers, given, scores_of
from accent.report.accuracy import Row, calibration_error
from accent.scoring.statistics import INTERVAL, bootstrap_interval, percent

HEADER = ["system", "seconds", "heard", "n", "accuracy", *INTERVAL, "calibration_error"]


def clips_by_limit(heard: Table) -> np.ndarray:
    """(speakers, limits) keys. A speaker with less speech than a limit is heard in full."""
    found = []
    for _, own in pd.DataFrame(heard.where(tested_rows(heard)).columns).groupby("speaker_key"):
        clips = dict(zip(own["clip"], own["key"], strict=True))
        if len(clips) > 1:
            everything = clips[0 if (own["clip"] == 0).sum() == 1 else max(clips)]
            found.append([clips.get(limit, everything) for limit in LIMITS])
    return np.array(found, str).reshape(-1, len(LIMITS))


def _calibrated(heard: Table, tables: list[ScoreTable], keys: np.ndarray) -> np.ndarray:
    """A family's log probabilities, from a fit on its inner rows alone."""
    known = heard.find(np.concatenate([table.keys[~table.is_test] for table in tables]))
    inner = Rows.of(known, ALL, 2, 0)  # every accent has training rows, and its inner folds are not used
    alone = fit({"": scores_of(tables, inner.keys)}, inner.labels, evidence(inner), False, inner)
    return alone.log_probabilities({"": scores_of(tables, keys)}, heard.find(keys)["speech"])


def by_length(
    heard: Table, files: Iterable[tuple[list[ScoreTable], list[ScoreTable]]], seed: int
) -> Iterator[Row]:
    """From each file's score tables of whole rows and of clips."""
    keys, found = clips_by_limit(heard), dict[str, np.ndarray]()
    if not len(keys):
        return
    rows, accents = heard.find(keys.ravel()), np.unique(heard["accent"])
    for whole, clips in files:
        for tables in (
            [it, own]
            for own in clips
            for it in whole
            if it.system == own.system not in (WITH_TEXT, WITH_VECTORS)
        ):
            tested = np.isin(rows["key"], np.concatenate([it.keys[it.is_test] for it in tables]))
            logs = found.setdefault(name := tables[0].system, np.full((keys.size, len(accents)), np.nan))
            own = rows["key"][tested]
            logs[tested] = (
                scores_of(tables, own) if name.startswith(FUSED) else _calibrated(heard, tables, own)
            )
    labels, seconds = (
        np.searchsorted(accents, rows["accent"][:: len(LIMITS)]),
        rows["seconds"].reshape(keys.shape).mean(0),
    )
    for name, flat in found.items():
        logs = flat.reshape(*keys.shape, -1)
        right = (answers(logs) == labels[:, None]).astype(float)
        intervals = bootstrap_interval(right, np.ones(len(right)), seed).T
        for at in np.flatnonzero(
            np.diff(seconds, prepend=0) > 0.1
        ):  # a limit that adds no speech adds no row
            answered = given(logs[:, at])
            error = calibration_error(logs[answered, at], labels[answered]) if answered.any() else np.nan
            figures = map(percent, [right[:, at].mean(), *intervals[at]])
            yield name, LIMITS[at], round(seconds[at], 1), len(right), *figures, round(error, 4)
