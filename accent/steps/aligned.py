"""From measured segments to one fold's scores, and to what sets each accent apart."""

import itertools
import logging
from pathlib import Path

import numpy as np

from accent.aligned.distinctions import HEADER, distinctions
from accent.aligned.segments import Measured, load_measured
from accent.aligned.views import common_units, shared_words, views
from accent.corpus.table import Table
from accent.errors import AccentError
from accent.files import link, write_json
from accent.fusion.model import Model
from accent.fusion.training import cross_fit
from accent.members import Rows, save_members
from accent.phonotactic.compact import Compact
from accent.ridge import members, train
from accent.tsv import write_tsv

log = logging.getLogger(__name__)


def classify(
    table: Table,
    fold: str,
    inner_folds: int,
    seed: int,
    baseline: Path,
    compact: Path,
    segments: list[Path],
    scores: Path,
    model: Path,
) -> None:
    everyone, found = Rows.of(table, fold, inner_folds, seed), load_measured(segments)
    aligned = np.array([key in found for key in everyone.keys.tolist()])
    log.info("%d of %d rows have no alignment, and get neutral scores", (~aligned).sum(), len(aligned))
    rows = everyone.where(aligned)
    measured = [found[key] for key in rows.keys.tolist()]
    training = list(itertools.compress(measured, rows.training))
    if not training or not (units := common_units(training, rows.weights)):
        raise AccentError(
            f"In fold {fold}, too little of the training speech aligns with its transcript. "
            "Check the transcripts and the lexicon, or set `systems` without aligned."
        )
    ridges, each = {}, {}
    for name, vectors in views(measured, units):
        ridges[name], each[name] = train(vectors, rows, standardise=not name.endswith("likeness"))

    # Where all read one text, the words' views take all the weight. Other text needs a fusion without them.
    fusions, fused = {}, {}
    by_phone = {name: view for name, view in each.items() if name.startswith("aligned/phones")}
    for level, used in (("phones", by_phone), ("words", each)):
        fusions[level], fused[level] = cross_fit(members(used), rows.labels, rows.weights, rows.inner)
    least_words = float(np.median(shared_words(training, units))) / 2
    familiar = shared_words(measured, units) >= least_words
    systems = {"aligned": np.where(familiar[:, None], fused["words"], fused["phones"])}
    systems |= {"aligned/phones": fused["phones"]} | {name: view.mean(axis=1) for name, view in each.items()}
    padded = np.zeros((len(systems), len(aligned), len(rows.accents)))
    padded[:, aligned] = list(systems.values())
    everyone.save(scores, dict(zip(systems, padded, strict=True)))

    Model(rows.accents.tolist(), fusions).save(model)
    save_members(model / "ridges.npz", ridges)
    write_json(model / "units.json", {"units": units, "least_words": least_words})
    link(baseline, model / "baseline")
    link(compact, model / "compact.npz")


def describe(table: Table, compact: Path, segments: list[Path], distinctive: Path) -> None:
    found = load_measured(segments)
    rows = table.where(np.isin(table["key"], list(found)))
    _, firsts = np.unique(rows["speaker_key"], return_index=True)
    speakers = []
    for keys in np.split(rows["key"], firsts)[1:]:
        phones, words, values = zip(*(found[key] for key in keys.tolist()), strict=True)
        speakers.append(Measured([*itertools.chain(*phones)], [*itertools.chain(*words)], np.vstack(values)))
    names = Compact.load(compact).phones.tolist()
    write_tsv(distinctive, HEADER, distinctions(speakers, rows["accent"][firsts], names) if speakers else [])
