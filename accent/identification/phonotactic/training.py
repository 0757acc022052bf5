"""SVMs on each recogniser's n-grams, fused on the training speakers' inner scores."""

from pathlib import Path

from accent.files import link, read_json, save_constants, write_json
from accent.identification.family import Reader
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import cross_fit
from accent.identification.members import save_members
from accent.identification.phonotactic.ngrams import POOLED, vectorise, with_pooled
from accent.identification.phonotactic.recognisers import SEARCH
from accent.identification.phonotactic.svm import train
from accent.identification.rows import Rows
from accent.identification.scores import TEST, Systems


def fit(
    rows: Rows, read: Reader, folder: Path, order: int, baseline: Path, context_free: Path, recognisers: Path
) -> Systems:
    names = ["baseline", *(f"accent-{accent}" for accent in read_json(recognisers / "accents.json")), POOLED]
    heard = zip(*map(with_pooled, read(rows.keys.tolist())), strict=True)
    svms, each = {}, {}
    for name, phones in zip((f"phonotactic/{name}" for name in names), heard, strict=True):
        svms[name], each[name] = train([vectorise(one, order) for one in phones], rows)
    fusion, fused = cross_fit(each, rows)

    Fusions(rows.accents.tolist(), {"phonotactic": fusion}).save(folder)
    save_members(folder / "svms.npz", svms)
    write_json(folder / "order.json", order)
    save_constants(folder, SEARCH)
    link(recognisers / f"means{TEST}.npy", folder / "means.npy")
    link(context_free, folder / "compact.npz")
    for path in (recognisers / "graph.fst", baseline / "baseline.json"):
        link(path, folder / path.name)
    return {"phonotactic": fused} | each
