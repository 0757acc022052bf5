"""A diagonal Gaussian mixture, as Kaldi stores a UBM and each state of an acoustic model."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.kaldi.objects import BINARY, Reader, encode


@dataclass(frozen=True)
class DiagonalGmm:
    weights: np.ndarray  # (gaussians,)
    means: np.ndarray  # (gaussians, features)
    variances: np.ndarray  # (gaussians, features)

    def constants(self) -> np.ndarray:
        """Each Gaussian's weighted log density at the origin."""
        spread = np.log(2 * np.pi * self.variances) + self.means**2 / self.variances
        return np.log(self.weights) - 0.5 * spread.sum(axis=1)

    def rows(self) -> np.ndarray:
        """(gaussians, 2 features + 1): `rows() @ moments(frames).T` gives weighted log densities."""
        means, precisions = self.means.astype(np.float32), 1 / self.variances.astype(np.float32)
        scaled = means * precisions
        spread = (scaled * means - np.log(precisions / np.float32(2 * np.pi))) @ np.ones_like(means[0])
        return np.hstack(
            [scaled, precisions / -2, (np.log(self.weights) - spread / 2)[:, None]], dtype=np.float32
        )

    def natural(self) -> np.ndarray:
        """Their transpose, for `moments(frames) @ natural()`."""
        return np.ascontiguousarray(self.rows().T)

    def encode(self) -> bytes:
        arrays = {
            "<GCONSTS>": self.constants(),
            "<WEIGHTS>": self.weights,
            "<MEANS_INVVARS>": self.means / self.variances,
            "<INV_VARS>": 1 / self.variances,
        }
        body = b"".join(encode(token, array.astype(np.float32)) for token, array in arrays.items())
        return encode("<DiagGMM>") + body + encode("</DiagGMM>")

    @classmethod
    def decode(cls, reader: Reader) -> DiagonalGmm:
        reader.expect("<DiagGMM>")
        arrays = {}
        while (token := reader.token()) != "</DiagGMM>":
            arrays[token] = reader.array().astype(np.float64)
        variances = 1 / arrays["<INV_VARS>"]
        return cls(arrays["<WEIGHTS>"], arrays["<MEANS_INVVARS>"] * variances, variances)

    def save(self, path: Path) -> None:
        path.write_bytes(BINARY + self.encode())

    @classmethod
    def load(cls, path: Path) -> DiagonalGmm:
        return cls.decode(Reader(path))


def moments(frames: np.ndarray) -> np.ndarray:
    """(frames, 2 features + 1): each frame, its square, and a one."""
    return np.hstack([frames, frames * frames, np.ones((len(frames), 1), np.float32)], dtype=np.float32)


def best_scores(frames: np.ndarray, ranks: Iterable[np.ndarray]) -> np.ndarray:
    """(frames, mixtures): the weighted log density of each mixture's best Gaussian.

    Rank k is the `rows` of the mixtures' k-th Gaussians. Mixtures that lack one must come last.
    """
    (first, *others), expanded = ranks, moments(frames)
    scores = expanded @ first.T
    with np.errstate():  # which puts the size back
        np.setbufsize(16)  # or NumPy copies a rank's part of the scores to a buffer and back
        for rows in others:
            np.maximum(own := scores[:, : len(rows)], expanded @ rows.T, out=own)
    return scores
