"""From one fold's phone sequences to scores."""

from pathlib import Path

import numpy as np

from accent.corpus.table import Table
from accent.files import link, read_json, write_json
from accent.fusion.model import Model
from accent.fusion.training import cross_fit
from accent.members import Rows, save_members
from accent.phonotactic.ngrams import POOLED, vectorise, with_pooled
from accent.phonotactic.svm import train
from accent.scores import TEST


def classify(
    table: Table,
    fold: str,
    inner_folds: int,
    seed: int,
    order: int,
    baseline: Path,
    compact: Path,
    recognisers: Path,
    phones: list[Path],
    scores: Path,
    model: Path,
) -> None:
    rows = Rows.of(table, fold, inner_folds, seed)
    names = ["baseline", *(f"accent-{accent}" for accent in read_json(recognisers / "accents.json"))]
    heard: dict[str, list[np.ndarray]] = {}
    for file in map(np.load, phones):
        sequences = iter(np.split(file["phones"], np.cumsum(file["lengths"])))
        heard |= {key: with_pooled([next(sequences) for _ in names]) for key in file["keys"].tolist()}
    svms, members = {}, {}
    for number, name in enumerate(f"phonotactic/{name}" for name in [*names, POOLED]):
        vectors = [vectorise(heard[key][number], order) for key in rows.keys.tolist()]
        svms[name], members[name] = train(vectors, rows)
    fusion, fused = cross_fit(members, rows.labels, rows.weights, rows.inner)
    rows.save(scores, {"phonotactic": fused} | members)

    Model(rows.accents.tolist(), {"phonotactic": fusion}).save(model)
    save_members(model / "svms.npz", svms)
    write_json(model / "order.json", order)
    link(recognisers / f"means{TEST}.npy", model / "means.npy")
    link(compact, model / "compact.npz")
    for path in (recognisers / "graph.fst", baseline / "baseline.json"):
        link(path, model / path.name)
