"""Fitted fusions, which turn their members' scores into probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from accent.files import read_json, write_json
from accent.identification.scores import FUSED, Systems, given

WITH_TEXT, WITH_VECTORS = "fused-with-text", "fused-with-vectors"
LENGTH_RATIO = 3.0  # at most, between the lengths of speech that have weights of their own


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def probabilities_of(scores: np.ndarray) -> np.ndarray:
    """From fused scores. For a recording that has none, every accent is as likely."""
    return np.exp(log_softmax(np.nan_to_num(scores)))


def lengths_of(seconds: np.ndarray, whole: np.ndarray) -> list[float]:
    """Evenly spread in log time over nearly all the whole rows, and nearly all the clips however few."""
    if not (ranges := [np.quantile(seconds[kind], [0.05, 0.95]) for kind in (whole, ~whole) if kind.any()]):
        return []
    shortest, longest = np.maximum([np.min(ranges), np.max(ranges)], 0.5)
    steps = np.ceil(np.log(longest / shortest) / np.log(LENGTH_RATIO))
    return np.geomspace(shortest, longest, int(steps) + 1).tolist()


def shares(lengths: Sequence[float], seconds: np.ndarray | None) -> np.ndarray:
    """(lengths, rows): how far each row takes the weights of each length, by the log of its seconds."""
    if seconds is None or not lengths:
        return np.ones((1, 1))
    places = np.log(np.maximum(seconds, lengths[0]))
    return np.array([np.interp(places, np.log(lengths), one) for one in np.eye(len(lengths))])


@dataclass(frozen=True)
class Fusion:
    """An offset for each accent, and a weight for each member: at each of the `lengths`, if there are any."""

    members: list[str]
    weights: list[float]
    offsets: list[float]
    widest_ranges: list[float]  # of each member's scores within a training row
    lengths: list[float] = field(default_factory=list)  # seconds of speech

    def log_probabilities(
        self, scores: Mapping[str, np.ndarray], seconds: np.ndarray | None = None
    ) -> np.ndarray:
        """(rows, accents), from each member's scores of that shape. NaN where a member gave none."""
        stacked = np.array([scores[member] for member in self.members], dtype=float)
        # One member's freak row must not claim a certainty that training never saw, nor drown the others.
        widest = np.reshape(self.widest_ranges, (-1, 1, 1))
        stacked *= np.minimum(widest / np.maximum(np.ptp(stacked, axis=-1, keepdims=True), 1e-12), 1)
        weights = np.reshape(self.weights, (len(self.members), -1)) @ shares(self.lengths, seconds)
        return log_softmax((weights[..., None] * stacked).sum(axis=0) + self.offsets)


@dataclass(frozen=True)
class Fusions:
    accents: list[str]
    fusions: dict[str, Fusion]
    familiar: str | None = None  # the family that says whether speech is like a known accent

    def learnt(self, name: str) -> bool:
        return any(self.fusions[name].weights)

    def apply(self, families: Systems, seconds: np.ndarray | None) -> Systems:
        """The log probabilities of each fused system whose members are among `families`.

        One that has learnt nothing gives none. Where a transcript is of no use, `fused` stands in.
        """
        fused = {
            name: fusion.log_probabilities(families, seconds) + (0 if self.learnt(name) else np.nan)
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
    def load(cls, folder: Path) -> Fusions:
        stored = read_json(folder / "fusion.json")
        for fields in stored["fusions"].values():
            fields.setdefault("widest_ranges", fields.pop("reaches", None))  # its name in format 1
        return cls(**stored | {"fusions": {name: Fusion(**it) for name, it in stored["fusions"].items()}})
