"""Fuse the families of one fold."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from accent.corpus.table import Table, speaker_weights
from accent.fusion.model import Model
from accent.fusion.training import cross_fit, memberships
from accent.scores import load_scores, save_scores


def fuse(table: Table, families: list[Path], scores: Path, model: Path) -> None:
    headlines = {headline.system: headline for headline in (load_scores(path)[0] for path in families)}
    first = next(iter(headlines.values()))
    for other in headlines.values():
        if not all(
            np.array_equal(getattr(first, n), getattr(other, n)) for n in ("keys", "accents", "inner")
        ):
            raise RuntimeError(f"The score tables of {first.system} and {other.system} do not line up.")
    training = table.find(first.keys[~first.is_test])
    labels = np.searchsorted(first.accents, training["accent"])
    weights = speaker_weights(training["speaker_key"])
    fusions, tables = {}, []
    for name, members in memberships(list(headlines)).items():
        given = {member: headlines[member].scores for member in members}
        fusions[name], fused = cross_fit(given, labels, weights, first.inner)
        tables.append(replace(first, system=name, scores=fused))
    save_scores(scores, tables)
    Model(first.accents.tolist(), fusions).save(model)
