"""The total-variability model in Kaldi's form, its file, and its start from principal components."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.kaldi.gmm import DiagonalGmm
from accent.kaldi.objects import BINARY, Reader, encode

START_OFFSET = 100.0
START_UTTERANCES = 1000
RELEVANCE = 1.0


@dataclass(frozen=True)
class Extractor:
    """An utterance's means are `total_variability @ w`, where `w` is normal around `(offset, 0, 0, ...)`.

    There is no separate mean: column 0 carries it.
    """

    total_variability: np.ndarray  # (gaussians, features, dim), in units of the UBM's standard deviations
    offset: float

    def save(self, path: Path, ubm: DiagonalGmm) -> None:
        size, width, _ = self.total_variability.shape
        precisions = np.zeros((size, width * (width + 1) // 2))
        precisions[:, np.cumsum(np.arange(1, width + 1)) - 1] = 1 / ubm.variances
        with path.open("wb") as file:
            file.write(BINARY + encode("<IvectorExtractor>", "<w>", np.zeros((0, 0))))
            file.write(encode("<w_vec>", ubm.weights, "<M>", size))
            for projection, variances in zip(self.total_variability, ubm.variances, strict=True):
                file.write(encode(projection * np.sqrt(variances, dtype=np.float32)[:, None]))
            file.write(encode("<SigmaInv>"))
            for precision in precisions:
                file.write(encode("DP", width) + precision.tobytes())
            file.write(encode("<IvectorOffset>", self.offset, "</IvectorExtractor>"))

    @classmethod
    def load(cls, path: Path, ubm: DiagonalGmm) -> Extractor:
        reader = Reader(path)
        for tokens in (("<IvectorExtractor>", "<w>"), ("<w_vec>",)):
            reader.expect(*tokens)
            reader.array()
        reader.expect("<M>")
        total_variability = np.stack([reader.array() for _ in range(reader.integer())], dtype=np.float32)
        total_variability /= np.sqrt(ubm.variances, dtype=np.float32)[:, :, None]
        reader.expect("<SigmaInv>")
        for _ in ubm.weights:
            reader.array()
        reader.expect("<IvectorOffset>")
        return cls(total_variability, reader.real())


def start_keys(keys: np.ndarray) -> set[str]:
    """The training utterances, evenly spread, whose statistics `principal_start` gets."""
    places = np.linspace(0, len(keys) - 1, min(len(keys), START_UTTERANCES)).round().astype(int)
    return set(keys[places].tolist())


def principal_start(statistics: np.ndarray, ubm: DiagonalGmm, dim: int, seed: int) -> Extractor:
    """Probabilistic PCA of (utterances, gaussians, 1 + features) statistics.

    It is the maximum-likelihood model if every utterance has the same occupancies, so EM has little left to
    do. Dimensions beyond the number of utterances start small and random.
    """
    occupancy, means = statistics[:, :, :1], (ubm.means / np.sqrt(ubm.variances)).astype(np.float32)
    count, (size, width) = len(statistics), means.shape
    shifts = statistics[:, :, 1:] - occupancy * means
    shifts /= np.sqrt(occupancy + RELEVANCE)  # so that the noise has one size everywhere
    shifts = shifts.reshape(count, -1)
    rank = min(dim - 1, count)
    leading = np.linalg.eigh((shifts @ shifts.T).astype(float)).eigenvectors[:, ::-1][:, :rank]
    columns = np.empty((size * width, dim), dtype=np.float32)
    columns[:, 1 : 1 + rank] = shifts.T @ (leading / np.sqrt(count)).astype(np.float32)
    noise = np.random.default_rng(seed).random((size * width, dim - 1 - rank), dtype=np.float32) - 0.5
    columns[:, 1 + rank :] = noise / np.sqrt(count)
    total_variability = columns.reshape(size, width, dim)
    total_variability[:, :, 0] = 0
    total_variability /= np.sqrt(occupancy.mean(axis=0) + RELEVANCE)[:, :, None]
    total_variability[:, :, 0] = means / START_OFFSET
    return Extractor(total_variability, START_OFFSET)
