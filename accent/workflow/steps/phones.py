"""Make one fold's phone recognisers, and run them."""

from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.acoustic.counts import load_counts
from accent.corpus.table import Table, scored_rows, training_rows
from accent.files import read_json, write_json
from accent.identification.phonotactic.adaptation import adapted_means, phone_graph
from accent.identification.phonotactic.recognisers import recognise, save_phones
from accent.identification.rows import FoldRows, HeardTable
from accent.identification.scores import TEST
from accent.kaldi.archives import read_integers, read_matrices, stream


def adapt(
    heard: HeardTable,
    corpus: Table,
    fold: str,
    rows: FoldRows,
    min_frames: float,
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
    accents, sets = adapted_means(native, merged, load_counts(counts), adapting, rows, min_frames)
    for held, means in sets.items():
        np.save(recognisers / f"means{held}.npy", means)
    write_json(recognisers / "accents.json", accents)
    tested = dict.fromkeys(heard["key"][scored_rows(heard, fold)].tolist(), TEST)
    write_json(
        recognisers / "rows.json", dict(zip(rows.keys.tolist(), rows.inner.tolist(), strict=True)) | tested
    )


def decode(context_free: Path, recognisers: Path, features: list[Path], phones: Path) -> None:
    merged, inner = ContextFreeModel.load(context_free), read_json(recognisers / "rows.json")
    sets = {n: list(map(merged.natural, np.load(recognisers / f"means{n}.npy"))) for n in set(inner.values())}
    frames = dict(stream(features, read_matrices, inner))
    heard = recognise(recognisers / "graph.fst", ((own, sets[inner[key]]) for key, own in frames.items()))
    save_phones(phones, list(frames), heard)
