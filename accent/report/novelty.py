"""How well an accent that was left out of training is noticed."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from accent.corpus.table import Table, speaker_weights
from accent.identification.familiarity import THRESHOLD
from accent.scoring.statistics import percent

HEADER = ["accent", "auroc", "rejected", "wrongly_rejected"]


def auroc(familiarity: np.ndarray, known: np.ndarray, weights: np.ndarray) -> float:
    """The chance that a known row is more familiar than an unknown one, with ties counted half."""
    ranks = np.unique(familiarity, return_inverse=True)[1]
    mine, others = (np.bincount(ranks, weights * side) / (weights @ side) for side in (known, ~known))
    return float(mine @ (others.cumsum() - others / 2))


def left_out(table: Table, folds: Sequence[Mapping[str, np.ndarray]]) -> Iterator[tuple[object, ...]]:
    """Rows under `HEADER`, from each fold's test `keys` and their (accents, keys) `familiarity`."""
    if not folds:
        return
    rows, found = table.find(np.concatenate([fold["keys"] for fold in folds])), {}
    weights, each = speaker_weights(rows["speaker_key"]), np.hstack([fold["familiarity"] for fold in folds])
    for accent, familiarity in zip(np.unique(table["accent"]).tolist(), each, strict=True):
        if (known := rows["accent"] != accent).any() and not known.all():
            refused = (
                np.average(familiarity < THRESHOLD, weights=weights * side) for side in (~known, known)
            )
            found[accent] = [auroc(familiarity, known, weights), *refused]
    for accent, (area, *shares) in (
        {"all": np.mean([*found.values()], axis=0), **found} if found else {}
    ).items():
        yield accent, round(float(area), 3), *map(percent, shares)
