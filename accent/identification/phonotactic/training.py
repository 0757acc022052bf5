"""SVMs on each recogniser's n-grams, fused on the training speakers' inner scores."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from accent.files import link, read_json, write_json
from accent.identification.family import Reader
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import cross_fit
from accent.identification.members import save_members
from accent.identification.phonotactic.ngrams import POOLED, WITH_CLIPS, lengths, vectorise, with_pooled
from accent.identification.phonotactic.svm import train
from accent.identification.rows import Rows
from accent.identification.scores import TEST, Systems


def fit(
    rows: Rows, read: Reader, folder: Path, order: int, baseline: Path, context_free: Path, recognisers: Path
) -> Systems:
    names = ["baseline", *read_json(recognisers / "names.json"), POOLED]
    observed, svms, each = read(rows.keys.tolist()), {}, {}
    for name, phones in zip(names, zip(*map(with_pooled, observed), strict=True), strict=True):
        vectors = [vectorise(one, order) for one in phones]
        fitted = {name: rows.whole} | ({WITH_CLIPS: np.ones_like(rows.whole)} if name == POOLED else {})
        for member, used in fitted.items():
            svms[f"phonotactic/{member}"], each[f"phonotactic/{member}"] = train(vectors, rows, used)
    fusion, fused = cross_fit(each, replace(rows, seconds=lengths(observed)), by_length=True)
    Fusions(rows.accents.tolist(), {"phonotactic": fusion}).save(folder)
    save_members(folder / "svms.npz", svms)
    write_json(folder / "order.json", order)
    link(recognisers / f"means{TEST}.npy", folder / "means.npy")
    link(context_free, folder / "compact.npz")
    for path in (recognisers / "graph.fst", recognisers / "constants.json", baseline / "baseline.json"):
        link(path, folder / path.name)
    return {"phonotactic": fused} | each
