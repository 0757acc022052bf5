"""Classify one fold's embeddings."""

from pathlib import Path

import numpy as np

from accent.corpus.table import Table
from accent.encoder.model import view_name
from accent.files import link
from accent.fusion.model import Model
from accent.fusion.training import cross_fit
from accent.members import Rows, save_members
from accent.ridge import members, train


def classify(
    table: Table,
    fold: str,
    inner_folds: int,
    seed: int,
    network: Path,
    embeddings: list[Path],
    scores: Path,
    model: Path,
) -> None:
    rows = Rows.of(table, fold, inner_folds, seed)
    files = [file for file in map(np.load, embeddings) if len(file["keys"])]
    places = np.searchsorted(np.concatenate([file["keys"] for file in files]), rows.keys)
    ridges, views = {}, {}
    for layer in files[0]["layers"]:
        vectors = np.concatenate([file[str(layer)] for file in files])[places]
        ridges[view_name(layer)], views[view_name(layer)] = train(vectors, rows)
    fusion, fused = cross_fit(members(views), rows.labels, rows.weights, rows.inner)
    rows.save(scores, {"encoder": fused} | {name: view.mean(axis=1) for name, view in views.items()})
    Model(rows.accents.tolist(), {"encoder": fusion}).save(model)
    save_members(model / "ridges.npz", ridges)
    link(network, model / "network")
