"""Codebooks, UBMs, and what every extractor on a UBM shares."""

import itertools
from pathlib import Path

import numpy as np

from accent.corpus.table import Table, training_rows
from accent.errors import AccentError
from accent.files import link, read_json
from accent.ivector import binaries
from accent.ivector.codebook import grow, sample_frames
from accent.ivector.extractor import start_keys
from accent.ivector.ubm import MIN_OCCUPANCY, Statistics, em_pass, from_codebook
from accent.kaldi.archives import stream, write_matrices
from accent.kaldi.gmm import DiagonalGmm
from accent.passes import run_passes


def _sample(table: Table, fold: str, feats: list[Path], lengths: list[Path], size: int) -> np.ndarray:
    keys = set(table["key"][training_rows(table, fold)].tolist())
    counts = itertools.chain.from_iterable(read_json(path).items() for path in lengths)
    total = sum(count for key, count in counts if key in keys)
    if total < MIN_OCCUPANCY * size:
        raise AccentError(
            f"ivector.ubm_sizes: fold {fold} has {total:,} frames of speech in {len(keys)} training "
            f"utterances, too few for {size} Gaussians. Ask for fewer, or add speech."
        )
    return sample_frames((frames for _, frames in stream(feats, keys=keys)), total, size)


def codebook(
    table: Table, fold: str, size: int, feats: list[Path], lengths: list[Path], half: Path | None, codes: Path
) -> None:
    np.save(codes, grow(_sample(table, fold, feats, lengths, size), size, np.load(half) if half else None))


def train(
    table: Table,
    fold: str,
    size: int,
    feats: list[Path],
    lengths: list[Path],
    codes: Path,
    engine: str,
    passes: int,
    ubm: Path,
    scratch: Path,
) -> None:
    frames = _sample(table, fold, feats, lengths, size)

    def start(new: Path) -> None:
        from_codebook(frames, np.load(codes)).save(new / "ubm")

    def advance(_: int, old: Path, new: Path) -> None:
        if engine == "kaldi":
            binaries.ubm_pass(old / "ubm", new / "ubm", frames)
        else:
            em_pass(DiagonalGmm.load(old / "ubm"), frames).save(new / "ubm")

    link(run_passes(scratch, passes, start, advance) / "ubm", ubm)


def statistics(
    table: Table,
    fold: str,
    size: int,
    ubm: Path,
    feats: list[Path],
    statistics: Path,
    posteriors: Path | None,
) -> None:
    keys = None
    if posteriors:
        binaries.write_posteriors(ubm, size, stream(feats), posteriors)
        # Kaldi gathers its own statistics, so its extractors need only those from which they start.
        keys = start_keys(table["key"][training_rows(table, fold)])
    gather = Statistics(DiagonalGmm.load(ubm))
    with statistics.open("wb") as file:
        write_matrices(file, ((key, gather(frames)) for key, frames in stream(feats, keys=keys)))
