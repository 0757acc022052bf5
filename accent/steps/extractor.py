"""Extractors and their i-vectors."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from accent.corpus.table import Table, training_rows
from accent.errors import AccentError
from accent.files import link
from accent.ivector import binaries
from accent.ivector.extractor import Extractor, principal_start, start_keys
from accent.kaldi.archives import read_vectors, stream, write_vectors
from accent.kaldi.gmm import DiagonalGmm
from accent.kaldi.process import expect_keys
from accent.passes import run_passes


def train(
    table: Table,
    fold: str,
    dim: int,
    ubm: Path,
    statistics: list[Path],
    feats: list[Path],
    posteriors: list[Path],
    passes: int,
    seed: int,
    extractor: Path,
    ivectors: Path,
    scratch: Path,
) -> None:
    """With `posteriors`, Kaldi trains and extracts; without, the batched engine does."""
    if posteriors:
        index = binaries.join_posteriors(posteriors, scratch / "post.scp")
    else:
        from accent.ivector import batched

    gmm, training = DiagonalGmm.load(ubm), table["key"][training_rows(table, fold)]
    everyone, trained = set(table["key"].tolist()), set(training.tolist())

    def statistics_of(keys: set[str]) -> Iterator[np.ndarray]:
        return (values for _, values in stream(statistics, keys=keys))

    def start(new: Path) -> None:
        principal_start(np.array(list(statistics_of(start_keys(training)))), gmm, dim, seed).save(
            new / "ie", gmm
        )

    def advance(_: int, old: Path, new: Path) -> None:
        if posteriors:
            binaries.extractor_pass(old / "ie", new / "ie", stream(feats, keys=trained), index)
        else:
            batched.em_pass(Extractor.load(old / "ie", gmm), statistics_of(trained)).save(new / "ie", gmm)

    link(run_passes(scratch, passes, start, advance) / "ie", extractor)
    if posteriors:
        binaries.write_ivectors(extractor, stream(feats, keys=everyone), index, ivectors)
    else:
        with ivectors.open("wb") as file:
            vectors = batched.extract(Extractor.load(extractor, gmm), statistics_of(everyone))
            write_vectors(file, zip(table["key"].tolist(), vectors, strict=True))

    finite = {key: np.isfinite(vector).all() for key, vector in stream([ivectors], read_vectors)}
    expect_keys("ivector-extract", everyone, finite)
    if not all(finite.values()):
        raise AccentError(f"{ivectors} holds numbers that are not finite. Try a smaller UBM or dimension.")
