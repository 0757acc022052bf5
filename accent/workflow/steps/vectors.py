"""Vectors in from the user, out to them, and through their own estimators."""

from pathlib import Path

import numpy as np

from accent.corpus.listing import left_out_rows, listed_rows
from accent.corpus.spans import load_spans
from accent.corpus.stored import StoredSpeech
from accent.corpus.table import Table, places_of, scored_rows
from accent.corpus.views import WHOLE
from accent.identification.export import write_kaldi
from accent.identification.families import family
from accent.identification.rows import Rows
from accent.identification.scores import TEST, save_scores
from accent.identification.validation import vectors_of
from accent.identification.vectors.reading import match
from accent.plugins import Bind, PlugIn, resolve


def read(table: Table, corpus: Table, listing: Path, files: list[Path], supplied: Path) -> None:
    listed, left_out = listed_rows(listing, WHOLE, ["id", "path"]), left_out_rows(listing)
    everything = {
        name: [*listed[name], *(row[at] for row in left_out)] for at, name in enumerate(("id", "path"))
    }
    found = dict(zip(corpus["key"].tolist(), match(files, corpus, Table(everything)), strict=True))
    means = [np.mean([found[key] for key in parents.split()], axis=0) for parents in table["parents"]]
    np.savez(supplied, keys=table["key"], vectors=means)


def of_family(
    table: Table,
    waves: list[Path],
    spans: list[Path],
    rate: int,
    plug_in: PlugIn,
    bind: Bind,
    model: Path,
    vectors: Path,
) -> None:
    record = family(plug_in.name)
    reader = bind(record.stored) if record.stored else StoredSpeech(table, waves, rate, load_spans(spans))
    np.save(vectors, vectors_of(resolve(record.load)(model), reader, bool(record.stored), table["key"]))


def fit_estimator(
    table: Table, fold: str, inner_folds: int, seed: int, file: Path, vectors: Path, scores: Path
) -> None:
    from accent.identification.estimators import scores_by

    rows, tested, found = Rows.of(table, fold, inner_folds, seed), scored_rows(table, fold), np.load(vectors)
    own, count = found[places_of(table["key"], rows.keys)], len(rows.accents)
    inner = rows.out_of_sample(
        lambda seen, held: scores_by(file, own[seen], rows.labels[seen], own[held], count, seed)
    )
    both = np.concatenate([inner, scores_by(file, own, rows.labels, found[tested], count, seed)])
    keys, folds = np.r_[rows.keys, table["key"][tested]], np.r_[rows.inner, [TEST] * tested.sum()]
    save_scores(scores, {f"{vectors.parts[-3]}/own/{file.stem}": both}, keys, rows.accents, folds)


def export(table: Table, found: list[Path], folder: Path) -> None:
    vectors = {path.parts[-3]: np.load(path).astype(np.float32) for path in found}
    write_kaldi(folder, table["id"].tolist(), table["speaker"].tolist(), vectors)
    labels = {name: table[name].astype(str) for name in ("id", "speaker", "accent")}
    for name, own in vectors.items():
        np.savez(folder / f"{name}.npz", allow_pickle=False, vectors=own, **labels)
