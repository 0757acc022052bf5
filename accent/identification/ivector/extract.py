"""I-vectors of new speech, from a fold's files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.corpus.table import Speech
from accent.identification.ivector.batched import extract
from accent.identification.ivector.extractor import Extractor
from accent.identification.ivector.features import FEATURES, Features, features
from accent.identification.ivector.ubm import Statistics
from accent.kaldi.gmm import DiagonalGmm
from accent.parallel import blocks, ordered_map


def frames_of(speech: Sequence[Speech], threads: int = 1, recipe: Features = FEATURES) -> list[np.ndarray]:
    """The features of each utterance."""

    def compute(block: slice) -> list[np.ndarray]:
        waves = {f"u{place}": each.samples for place, each in enumerate(speech[block])}
        return [frames for _, frames in features(waves, speech[0].rate, recipe)]

    return [frames for part in ordered_map(compute, blocks(len(speech), 32), threads) for frames in part]


def ivectors_of(
    frames: Sequence[np.ndarray],
    ubm_path: Path,
    extractor_paths: Sequence[Path],
    threads: int = 1,
    recipe: Features = FEATURES,
) -> list[np.ndarray]:
    """For each extractor on one UBM, the (utterances, dim) i-vectors of what `frames_of` gave."""
    ubm = DiagonalGmm.load(ubm_path)
    statistics = list(ordered_map(Statistics(ubm, recipe), frames, threads))

    def compute(path: Path) -> np.ndarray:
        return np.array(list(extract(Extractor.load(path, ubm), statistics)))

    return list(ordered_map(compute, extractor_paths, threads))
