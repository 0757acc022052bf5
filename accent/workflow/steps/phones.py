"""Make one fold's phone recognisers, and run them."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.acoustic.counts import StoredCounts
from accent.corpus.table import Table, scored_rows, training_rows
from accent.files import load_constants, read_json, save_constants, write_json
from accent.identification.phonotactic.adaptation import adapted_means, grouped_means, phone_graph
from accent.identification.phonotactic.recognisers import SEARCH, PhoneSearch, recognise, save_phones
from accent.identification.rows import FoldRows, HeardTable
from accent.identification.scores import TEST
from accent.kaldi.archives import read_integers, stream

log = logging.getLogger(__name__)


def adapt(
    heard: HeardTable,
    corpus: Table,
    fold: str,
    rows: FoldRows,
    min_frames: float,
    most: int | None,
    baseline: Path,
    context_free: Path,
    counts: list[Path],
    alignments: list[Path],
    recognisers: Path,
) -> None:
    native, merged = Baseline(baseline), ContextFreeModel.load(context_free)
    adapting = corpus.where(training_rows(corpus, fold, "adapt"))
    aligned = (ids for _, ids in stream(alignments, read_integers, set(adapting["key"].tolist())))
    recognisers.mkdir(parents=True, exist_ok=True)
    (recognisers / "graph.fst").write_bytes(phone_graph(native, merged, aligned))
    accents, sets = adapted_means(native, merged, StoredCounts(counts), adapting, rows, min_frames)
    names = [f"accent-{accent}" for accent in accents]
    if most:
        groups, sets = grouped_means(merged, sets, most)
        log.info("The accents' groups: %s", dict(zip(accents, groups, strict=True)))
        names = names if len(names) <= most else [f"group-{number}" for number in range(most)]
    save_constants(recognisers, replace(SEARCH, in_turns=bool(most) and len(names) > 2))
    for held, means in sets.items():
        np.save(recognisers / f"means{held}.npy", means)
    write_json(recognisers / "names.json", names)
    tested = dict.fromkeys(heard["key"][scored_rows(heard, fold)].tolist(), TEST)
    write_json(
        recognisers / "rows.json", dict(zip(rows.keys.tolist(), rows.inner.tolist(), strict=True)) | tested
    )


def decode(baseline: Path, context_free: Path, recognisers: Path, features: list[Path], phones: Path) -> None:
    merged, inner = ContextFreeModel.load(context_free), read_json(recognisers / "rows.json")
    sets = {n: list(map(merged.ranks, np.load(recognisers / f"means{n}.npy"))) for n in set(inner.values())}
    keys, search = list[str](), load_constants(recognisers, PhoneSearch)

    def requests() -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        for key, frames in Baseline(baseline).front_end.stored(features, inner):
            keys.append(key)
            yield frames, sets[inner[key]]

    save_phones(phones, keys, recognise(recognisers / "graph.fst", requests(), search))
