"""Fitted fusions, which turn the families' scores into probabilities."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from accent.files import read_json, write_json


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Fusion:
    """A weight for each member family and an offset for each accent."""

    members: list[str]
    weights: list[float]
    offsets: list[float]
    reaches: list[float]  # the widest range of each member's scores within a training row

    def log_probabilities(self, scores: Mapping[str, np.ndarray]) -> np.ndarray:
        """(rows, accents), from each member's headline scores of that shape."""
        stacked = np.array([scores[member] for member in self.members], dtype=float)
        # One member's freak row must not claim a certainty that training never saw, nor drown the others.
        reaches = np.reshape(self.reaches, (-1, *[1] * (stacked.ndim - 1)))
        stacked *= np.minimum(reaches / np.maximum(np.ptp(stacked, axis=-1, keepdims=True), 1e-12), 1)
        return log_softmax(np.tensordot(self.weights, stacked, axes=1) + self.offsets)


@dataclass(frozen=True)
class Model:
    accents: list[str]
    fusions: dict[str, Fusion]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / "fusion.json", asdict(self))


def load(folder: Path) -> Model:
    stored = read_json(folder / "fusion.json")
    return Model(stored["accents"], {name: Fusion(**fields) for name, fields in stored["fusions"].items()})
