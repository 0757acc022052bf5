"""Fit and score every back end on the extractors of one UBM."""

from pathlib import Path

import numpy as np

from accent.backends.loso import leave_one_speaker_out
from accent.backends.pairings import fit_pairings
from accent.backends.projections import LengthNormaliser
from accent.config.backends import BackendSettings
from accent.corpus.table import Table, scored_rows, training_rows
from accent.ivector.extractor import Extractor
from accent.ivector.model import Backends, supervector_basis, system_name
from accent.kaldi.archives import read_vectors, stream
from accent.kaldi.gmm import DiagonalGmm
from accent.members import Rows
from accent.scores import TEST, ScoreTable, save_scores

Systems = dict[str, np.ndarray]


def _classify(
    ivectors: np.ndarray,
    basis: np.ndarray,
    table: Table,
    fold: str,
    rows: Rows,
    backends: BackendSettings,
    path: Path,
) -> tuple[Systems, Systems]:
    """Save one extractor's back ends. Gives their scores, and the test rows' by the paper's protocols."""
    trains, tested, classes = training_rows(table, fold), scored_rows(table, fold), len(rows.accents)
    voices = np.unique(table["speaker_key"], return_inverse=True)[1]
    normalise, pairings, speakers = backends.length_normalisation, backends.pairings, voices[trains]
    centre = (
        LengthNormaliser().fit(ivectors[trains] @ basis, speakers=speakers).centre_ if normalise else None
    )
    vectors = Backends(basis, centre, {}).prepare(ivectors)
    training, test = vectors[trains], vectors[tested]

    def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        fitted = fit_pairings(pairings, training[seen], rows.labels[seen], speakers[seen], normalise)
        return np.stack([backend.scores(training[held], classes) for backend in fitted], axis=1)

    fitted = fit_pairings(pairings, training, rows.labels, speakers, normalise)
    Backends(basis, centre, dict(zip(pairings, fitted, strict=True))).save(path)
    loaded = Backends.load(path).pairings
    tests = np.stack([loaded[pairing].scores(test, classes) for pairing in pairings], axis=1)
    scores = rows.merge(rows.out_of_sample(held_out), tests).astype(np.float32)

    semi = [pairing for pairing in pairings if pairing.startswith("sda")]
    paper: Systems = {
        p: each for p, each in zip(pairings, tests.swapaxes(0, 1), strict=True) if p not in semi
    }
    fitted = fit_pairings(semi, training, rows.labels, speakers, normalise, unlabelled=test)
    paper |= {f"{p}-transductive": b.scores(test, classes) for p, b in zip(semi, fitted, strict=True)}
    if backends.leave_one_speaker_out:
        labels = np.searchsorted(rows.accents, table["accent"])
        left_out = leave_one_speaker_out(vectors, labels, voices, table["train"], tested, normalise)
        paper |= {f"loso-{pairing}": each for pairing, each in left_out.items()}
    return dict(zip(pairings, scores.swapaxes(0, 1), strict=True)), paper


def classify(
    table: Table,
    fold: str,
    size: int,
    dims: list[int],
    ubm: Path,
    extractors: list[Path],
    ivectors: list[Path],
    backends: BackendSettings,
    inner_folds: int,
    seed: int,
    fitted: list[Path],
    scores: Path,
    paper_scores: Path,
) -> None:
    rows, gmm = Rows.of(table, fold, inner_folds, seed), DiagonalGmm.load(ubm)
    systems: Systems = {}
    tables, tested = [], rows.keys[~rows.training]
    for dim, extractor, archive, path in zip(dims, extractors, ivectors, fitted, strict=True):
        basis = supervector_basis(Extractor.load(extractor, gmm), gmm)
        stored = dict(stream([archive], read_vectors))
        vectors = np.array([stored[key] for key in table["key"].tolist()])
        own, paper = _classify(vectors, basis, table, fold, rows, backends, path)
        systems |= {system_name(size, dim, pairing): each for pairing, each in own.items()}
        tables += [
            ScoreTable(
                system_name(size, dim, pairing), tested, rows.accents, each, np.full(len(tested), TEST)
            )
            for pairing, each in paper.items()
        ]
    rows.save(scores, systems)
    save_scores(paper_scores, tables)
