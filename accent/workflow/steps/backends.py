"""The back ends on i-vectors, and the paper's protocols that see test data."""

from pathlib import Path

import numpy as np

from accent.config.backends import BackendSettings
from accent.corpus.table import Table, places_of, scored_rows, tested_rows
from accent.identification.ivector.extractor import Extractor
from accent.identification.ivector.model import load_ivectors, supervector_basis, system_name
from accent.identification.ivector.voting import vote_on_test
from accent.identification.rows import FoldRows
from accent.identification.scores import Systems, load_scores, save_scores
from accent.kaldi.gmm import DiagonalGmm


def classify(
    table: Table,
    fold: str,
    size: int,
    ubm: Path,
    extractors: list[Path],
    ivectors: list[Path],
    clip_ivectors: list[Path],
    backends: BackendSettings,
    rows: FoldRows,
    fitted: list[Path],
    scores: Path,
    paper_scores: Path,
) -> None:
    from accent.identification.ivector.classification import as_in_the_paper, fit_backends  # slow to import

    gmm, inner, paper = DiagonalGmm.load(ubm), Systems(), Systems()
    for extractor, archive, clips, path in zip(extractors, ivectors, clip_ivectors, fitted, strict=True):
        vectors, basis = (
            load_ivectors([archive], table["key"]),
            supervector_basis(Extractor.load(extractor, gmm), gmm),
        )
        trained, own = fit_backends(load_ivectors([archive, clips], rows.keys), basis, rows, backends)
        trained.save(path)
        seeing = as_in_the_paper(trained, vectors, table, fold, backends)
        inner |= {system_name(size, len(basis), pairing): each for pairing, each in own.items()}
        paper |= {system_name(size, len(basis), pairing): each for pairing, each in seeing.items()}
    save_scores(scores, inner, rows.keys, rows.accents, rows.inner)
    save_scores(paper_scores, paper, table["key"][scored_rows(table, fold)], rows.accents)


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
