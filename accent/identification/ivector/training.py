"""A fold's UBM and extractor, pass by pass, on Kaldi's binaries or with the batched engine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.acoustic.passes import run_passes
from accent.errors import AccentError
from accent.identification.ivector import batched, binaries
from accent.identification.ivector.codebook import sample_frames
from accent.identification.ivector.extractor import Extractor, principal_start, start_keys
from accent.identification.ivector.ubm import MIN_OCCUPANCY, em_pass, from_codebook
from accent.kaldi.archives import read_halves, read_vectors, stream, write_vectors
from accent.kaldi.gmm import DiagonalGmm
from accent.kaldi.process import expect_keys


def ubm_sample(feats: Sequence[Path], lengths: Mapping[str, int], size: int) -> np.ndarray:
    """The frames that train a UBM, from the utterances whose `lengths` are given."""
    if (total := sum(lengths.values())) < MIN_OCCUPANCY * size:
        raise AccentError(
            f"ivector.ubm_sizes: a fold has {total:,} frames of speech in {len(lengths)} training "
            f"utterances, too few for {size} Gaussians. Ask for fewer, or add speech."
        )
    return sample_frames((frames for _, frames in stream(feats, read_halves, lengths)), total, size)


def train_ubm(frames: np.ndarray, codes: np.ndarray, engine: str, passes: int, scratch: Path) -> Path:
    def advance(_: int, old: Path, new: Path) -> None:
        if engine == "kaldi":
            binaries.ubm_pass(old / "ubm", new / "ubm", frames)
        else:
            em_pass(DiagonalGmm.load(old / "ubm"), frames).save(new / "ubm")

    return (
        run_passes(scratch, passes, lambda new: from_codebook(frames, codes).save(new / "ubm"), advance)
        / "ubm"
    )


@dataclass(frozen=True)
class ExtractorTraining:
    ubm: DiagonalGmm
    statistics: Sequence[Path]
    feats: Sequence[Path]
    posteriors: Path | None  # with their index, Kaldi trains and extracts; without, the batched engine does

    def _statistics(self, keys: set[str]) -> Iterator[np.ndarray]:
        return (values for _, values in stream(self.statistics, read_halves, keys))

    def train(self, keys: np.ndarray, dim: int, passes: int, seed: int, scratch: Path) -> Path:
        trained = set(keys.tolist())

        def start(new: Path) -> None:
            statistics = np.array(list(self._statistics(start_keys(keys))))
            principal_start(statistics, self.ubm, dim, seed).save(new / "ie", self.ubm)

        def advance(_: int, old: Path, new: Path) -> None:
            if self.posteriors:
                binaries.extractor_pass(
                    old / "ie", new / "ie", stream(self.feats, read_halves, trained), self.posteriors
                )
            else:
                extractor = batched.em_pass(Extractor.load(old / "ie", self.ubm), self._statistics(trained))
                extractor.save(new / "ie", self.ubm)

        return run_passes(scratch, passes, start, advance) / "ie"

    def extract(self, extractor: Path, keys: set[str], ivectors: Path) -> None:
        if self.posteriors:
            binaries.write_ivectors(
                extractor, stream(self.feats, read_halves, keys), self.posteriors, ivectors
            )
        else:
            order: list[str] = []

            def noted() -> Iterator[np.ndarray]:
                for key, values in stream(self.statistics, read_halves, keys):
                    order.append(key)
                    yield values

            with ivectors.open("wb") as file:
                vectors = batched.extract(Extractor.load(extractor, self.ubm), noted())
                write_vectors(file, ((order[row], vector) for row, vector in enumerate(vectors)))
        finite = {key: np.isfinite(vector).all() for key, vector in stream([ivectors], read_vectors)}
        expect_keys("ivector-extract", keys, finite)
        if not all(finite.values()):
            raise AccentError(
                f"{ivectors} holds numbers that are not finite. Try a smaller UBM or dimension."
            )
