"""Features, codebooks, UBMs and extractors."""

from pathlib import Path
from typing import Annotated

import numpy as np

from accent.corpus.sampling import spread_rows
from accent.corpus.table import Table, scored_rows, training_rows
from accent.files import link, read_merged, write_json
from accent.identification.ivector import binaries
from accent.identification.ivector.codebook import grow
from accent.identification.ivector.extractor import start_keys
from accent.identification.ivector.features import features
from accent.identification.ivector.model import Backends, load_ivectors
from accent.identification.ivector.training import ExtractorTraining, train_ubm, ubm_sample
from accent.identification.ivector.ubm import Statistics
from accent.kaldi.archives import read_halves, stream, write_halves
from accent.kaldi.gmm import DiagonalGmm
from accent.kaldi.waves import find_waves
from accent.parallel import weighed_blocks

HELD_SECONDS = 1800
PLOTTED_ROWS = 600


def compute_features(waves: Path, rate: int, feats: Path, lengths: Path) -> None:
    found, counts = list(find_waves(waves).items()), dict[str, int]()
    with feats.open("wb") as file:
        for block in weighed_blocks([wave.length / rate for _, wave in found], HELD_SECONDS):
            computed = dict(features({key: wave.read() for key, wave in found[block]}, rate))
            write_halves(file, computed.items())
            counts |= {key: len(frames) for key, frames in computed.items()}
    write_json(lengths, counts)


def _sample(table: Table, fold: str, feats: list[Path], lengths: list[Path], size: int) -> np.ndarray:
    frames = read_merged(lengths)
    keys = table["key"][training_rows(table, fold)].tolist()
    return ubm_sample(feats, {key: frames[key] for key in keys}, size)


Sample = Annotated[np.ndarray, _sample]


def codebook(frames: Sample, size: int, half: list[Path], codes: Path) -> None:
    np.save(codes, grow(frames, size, *map(np.load, half)))


def ubm(frames: Sample, codes: Path, engine: str, passes: int, ubm: Path, scratch: Path) -> None:
    link(train_ubm(frames, np.load(codes), engine, passes, scratch), ubm)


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
        binaries.write_posteriors(ubm, size, stream(feats, read_halves), posteriors)
        # Kaldi gathers its own statistics, so its extractors need only those from which they start.
        keys = start_keys(table["key"][training_rows(table, fold)])
    gather = Statistics(DiagonalGmm.load(ubm))
    with statistics.open("wb") as file:
        write_halves(file, ((key, gather(frames)) for key, frames in stream(feats, read_halves, keys)))


def _training(
    ubm: Path, statistics: list[Path], feats: list[Path], posteriors: list[Path], scratch: Path
) -> ExtractorTraining:
    index = binaries.join_posteriors(posteriors, scratch / "post.scp") if posteriors else None
    return ExtractorTraining(DiagonalGmm.load(ubm), statistics, feats, index)


Training = Annotated[ExtractorTraining, _training]


def extractor(
    training: Training,
    table: Table,
    fold: str,
    dim: int,
    passes: int,
    seed: int,
    extractor: Path,
    ivectors: Path,
    scratch: Path,
) -> None:
    link(training.train(table["key"][training_rows(table, fold)], dim, passes, seed, scratch), extractor)
    training.extract(extractor, set(table["key"].tolist()), ivectors)


def project(table: Table, fold: str, ivectors: Path, backends: Path, points: Path) -> None:
    tested = table.where(scored_rows(table, fold))
    tested = tested.where(spread_rows(tested["accent"], tested["speaker_key"], PLOTTED_ROWS))
    projected = Backends.load(backends).projected(load_ivectors(ivectors, tested["key"]))
    np.savez(
        points,
        allow_pickle=False,
        accents=tested["accent"],
        speakers=tested["speaker"].astype(str),
        **projected,
    )
