"""Fitted fusions, which turn their members' scores into probabilities."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from accent.files import read_json, write_json
from accent.identification.scores import FUSED, Systems, given

WITH_TEXT = "fused-with-text"


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def probabilities_of(scores: np.ndarray) -> np.ndarray:
    """From fused scores. For a recording that has none, every accent is as likely."""
    return np.exp(log_softmax(np.nan_to_num(scores)))


@dataclass(frozen=True)
class Fusion:
    """A weight for each member and an offset for each accent."""

    members: list[str]
    weights: list[float]
    offsets: list[float]
    widest_ranges: list[float]  # of each member's scores within a training row

    def log_probabilities(self, scores: Mapping[str, np.ndarray]) -> np.ndarray:
        """(rows, accents), from each member's scores of that shape. NaN where a member gave none."""
        stacked = np.array([scores[member] for member in self.members], dtype=float)
        # One member's freak row must not claim a certainty that training never saw, nor drown the others.
        widest = np.reshape(self.widest_ranges, (-1, 1, 1))
        stacked *= np.minimum(widest / np.maximum(np.ptp(stacked, axis=-1, keepdims=True), 1e-12), 1)
        return log_softmax((np.reshape(self.weights, (-1, 1, 1)) * stacked).sum(axis=0) + self.offsets)


@dataclass(frozen=True)
class Fusions:
    accents: list[str]
    fusions: dict[str, Fusion]

    def learnt(self, name: str) -> bool:
        return any(self.fusions[name].weights)

    def apply(self, families: Systems) -> Systems:
        """The log probabilities of each fused system whose members are among `families`.

        One that has learnt nothing gives none. Where a transcript is of no use, `fused` stands in.
        """
        fused = {
            name: fusion.log_probabilities(families) + (0 if self.learnt(name) else np.nan)
            for name, fusion in self.fusions.items()
            if set(fusion.members) <= set(families)
        }
        if FUSED in fused and WITH_TEXT in fused:
            fused[WITH_TEXT] = np.where(given(fused[WITH_TEXT])[:, None], fused[WITH_TEXT], fused[FUSED])
        return fused

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / "fusion.json", asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "Fusions":
        stored = read_json(folder / "fusion.json")
        for fields in stored["fusions"].values():
            fields.setdefault("widest_ranges", fields.pop("reaches", None))  # its name in format 1
        return cls(stored["accents"], {name: Fusion(**fields) for name, fields in stored["fusions"].items()})
