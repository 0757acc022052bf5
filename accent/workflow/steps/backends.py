"""The back ends on i-vectors, and the paper's protocols that see test data."""

from pathlib import Path
from typing import Annotated

import numpy as np

from accent.config.backends import BackendSettings
from accent.corpus.table import Table, places_of, scored_rows, tested_rows
from accent.identification.ivector.batched import extract
from accent.identification.ivector.classification import (
    as_in_the_paper,
    clip_scores,
    fit_backends,
    inner_scores,
)
from accent.identification.ivector.extractor import Extractor, start_keys
from accent.identification.ivector.model import load_ivectors, supervector_basis, system_name
from accent.identification.ivector.ubm import Statistics
from accent.identification.ivector.voting import vote_on_test
from accent.identification.rows import FoldRows, Rows
from accent.identification.scores import Systems, load_scores, save_scores
from accent.kaldi.archives import read_halves, stream, write_vectors
from accent.kaldi.gmm import DiagonalGmm


def classify(
    table: Table,
    fold: str,
    size: int,
    ubm: Path,
    extractors: list[Path],
    ivectors: list[Path],
    backends: BackendSettings,
    rows: Annotated[Rows, Rows.of],
    fitted: list[Path],
    scores: Path,
    paper_scores: Path,
) -> None:
    gmm, inner, paper = DiagonalGmm.load(ubm), Systems(), Systems()
    for extractor, archive, path in zip(extractors, ivectors, fitted, strict=True):
        vectors, basis = (
            load_ivectors(archive, table["key"]),
            supervector_basis(Extractor.load(extractor, gmm), gmm),
        )
        training = vectors[places_of(table["key"], rows.keys)]
        trained = fit_backends(training, basis, rows, backends)
        own = inner_scores(trained, training, rows)
        trained.save(path)
        seeing = as_in_the_paper(trained, vectors, table, fold, backends)
        inner |= {system_name(size, len(basis), pairing): each for pairing, each in own.items()}
        paper |= {system_name(size, len(basis), pairing): each for pairing, each in seeing.items()}
    save_scores(scores, inner, rows.keys, rows.accents, rows.inner)
    save_scores(paper_scores, paper, table["key"][scored_rows(table, fold)], rows.accents)


def hear_clips(
    rows: FoldRows,
    feats: list[Path],
    statistics: list[Path],
    ubm: Path,
    extractors: list[Path],
    backends: BackendSettings,
    seed: int,
    ivectors: list[Path],
    scores: Path,
) -> None:
    gather, dims = Statistics(gmm := DiagonalGmm.load(ubm)), [int(path.parent.name) for path in extractors]
    found = {key: gather(frames) for key, frames in stream(feats, read_halves)}
    for source, path in zip(extractors, ivectors, strict=True):
        with path.open("wb") as file:
            write_vectors(file, zip(found, extract(Extractor.load(source, gmm), found.values()), strict=True))
    found |= dict(stream(statistics, read_halves, start_keys(rows.keys[rows.whole])))
    # The least and the largest dimension stand in for those between.
    ends = {dim: clip_scores(found, gmm, dim, rows, backends, seed) for dim in {min(dims), max(dims)}}
    nearest = {dim: ends[min(sorted(ends), key=lambda end: abs(end - dim))] for dim in dims}
    inner = {
        system_name(len(gmm.weights), dim, name): own for dim in dims for name, own in nearest[dim].items()
    }
    save_scores(scores, inner, rows.keys[~rows.whole], rows.accents, rows.inner[~rows.whole])


def elect_on_test(table: Table, systems: list[Path], seed: int, scores: Path) -> None:
    tested, accents, singles = table.where(tested_rows(table)), np.unique(table["accent"]), Systems()
    for tables in map(load_scores, systems):
        places = places_of(tested["key"], tables[0].keys)
        for each in tables:
            singles.setdefault(each.system, np.zeros((len(tested), len(accents)), np.float32))[places] = (
                each.scores
            )
    votes = vote_on_test(singles, np.searchsorted(accents, tested["accent"]), tested["speaker_key"], seed)
    save_scores(scores, votes, tested["key"], accents)
