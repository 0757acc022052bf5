"""Make one fold's phone recognisers, and run them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from accent.asr.baseline import Baseline
from accent.asr.counts import add, even_weights, load_counts
from accent.asr.lm import estimate_bigram
from accent.asr.mllr import mllr
from accent.corpus.table import Table, training_rows
from accent.files import write_json
from accent.kaldi.archives import read_integers, read_matrices, stream
from accent.members import Rows
from accent.phonotactic.compact import Compact
from accent.phonotactic.recognisers import compile_graph, recognise
from accent.scores import TEST


def adapt(
    table: Table,
    corpus: Table,
    fold: str,
    inner_folds: int,
    seed: int,
    min_frames: float,
    baseline: Path,
    compact: Path,
    counts: list[Path],
    alignments: list[Path],
    recognisers: Path,
) -> None:
    """Write the graph, and a set of recognisers for the test rows and for each inner fold.

    A recogniser hears the speakers that adapted it too well. So an inner fold's rows get recognisers of
    every accent that were adapted without that fold: no row's phones depend on its own label.
    """
    native, merged, statistics = Baseline(baseline), Compact.load(compact), load_counts(counts)
    model, adapting = native.model, corpus.where(training_rows(corpus, fold, "adapt"))
    recognisers.mkdir(parents=True, exist_ok=True)

    aligned = stream(alignments, read_integers, set(adapting["key"].tolist()))
    said = [*native.phone_sequences().values(), *(model.transitions.phones(ids) for _, ids in aligned)]
    names = np.array(native.phones.names)
    names[native.phones.silences] = merged.phones[0]
    lm = estimate_bigram(names[phones].tolist() for phones in said)
    (recognisers / "graph.fst").write_bytes(compile_graph(merged.phones.tolist(), lm))

    rows = Rows.of(table, fold, inner_folds, seed)
    speakers = table.find(rows.keys)["speaker_key"]
    adapting = adapting.where(np.isin(adapting["speaker_key"], list(statistics)))
    accents = np.unique(adapting["accent"]).tolist()
    for held in np.union1d(rows.inner, [TEST]):
        others = adapting.where(~np.isin(adapting["speaker_key"], speakers[rows.inner == held]))
        means = [merged.means]
        for accent in accents:
            weights = even_weights(statistics, others["speaker_key"][others["accent"] == accent].tolist())
            total = add(model, ((statistics[speaker], weight) for speaker, weight in weights.items()))
            means.append(merged.merge(mllr(model, native.regression_tree, total, min_frames).gaussians.means))
        np.save(recognisers / f"means{held}.npy", np.array(means, np.float32))
    write_json(recognisers / "accents.json", accents)
    np.savez(recognisers / "rows.npz", keys=rows.keys, inner=rows.inner)


def decode(compact: Path, recognisers: Path, features: list[Path], phones: Path) -> None:
    merged, rows = Compact.load(compact), np.load(recognisers / "rows.npz")
    inner = dict(zip(rows["keys"].tolist(), rows["inner"].tolist(), strict=True))
    sets = {n: list(map(merged.natural, np.load(recognisers / f"means{n}.npy"))) for n in set(inner.values())}
    keys = []

    def requests() -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        for key, frames in stream(features, read_matrices, inner):
            keys.append(key)
            yield frames, sets[inner[key]]

    heard = [one for row in recognise(recognisers / "graph.fst", requests()) for one in row]
    joined = np.concatenate([np.empty(0, np.int16), *heard])
    np.savez(phones, keys=np.array(keys, str), lengths=np.array(list(map(len, heard)), int), phones=joined)
