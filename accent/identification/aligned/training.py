"""A classifier on each supervector and ACCDIST table, fused on the training speakers' inner scores."""

import logging
from pathlib import Path

import numpy as np

from accent.errors import AccentError
from accent.files import link, save_constants, write_json
from accent.identification.aligned.model import SegmentClassifier
from accent.identification.aligned.segments import MEASURING
from accent.identification.aligned.supervectors import common_units, shared_words, supervectors
from accent.identification.family import Reader
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import cross_fit
from accent.identification.members import save_members
from accent.identification.ridge import members, train
from accent.identification.rows import Rows
from accent.identification.scores import Systems

log = logging.getLogger(__name__)


def fit(rows: Rows, read: Reader, folder: Path, baseline: Path, context_free: Path) -> Systems:
    observed = read(rows.keys.tolist())
    measured, rows = [one for one in observed if one], rows.where(np.array([bool(one) for one in observed]))
    log.info("%d of %d training rows have an alignment", len(measured), len(observed))
    if not measured or not (units := common_units(measured, rows.weights)):
        raise AccentError(
            "Too little of a fold's training speech aligns with its transcript. "
            "Check the transcripts and the lexicon, or set `systems` without aligned."
        )
    ridges, each = {}, {}
    for name, vectors in supervectors(measured, units):
        ridges[name], each[name] = train(vectors, rows, standardise=not name.endswith("likeness"))

    # Where all read one text, the words take all the weight. Other text needs a fusion without them.
    fusions, fused = {}, {}
    by_phone = {name: scores for name, scores in each.items() if name.startswith("aligned/phones")}
    for level, used in (("phones", by_phone), ("words", each)):
        fusions[level], fused[level] = cross_fit(members(ridges, used), rows)
    Fusions(rows.accents.tolist(), fusions).save(folder)
    save_members(folder / "ridges.npz", ridges)
    least_words = float(np.median(shared_words(measured, units))) / 2
    write_json(folder / "units.json", {"units": units, "least_words": least_words})
    save_constants(folder, MEASURING)
    for name in ("baseline.json", "dictionary.json", "final.mdl", "tree"):
        link(baseline / name, folder / "baseline" / name)
    link(context_free, folder / "compact.npz")
    return SegmentClassifier(folder).systems(observed, each, fused)
