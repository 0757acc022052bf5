"""A fitted back end as plain arrays: the form in which it is scored and saved."""

from dataclasses import dataclass, replace

import numpy as np

from accent.parallel import blocks


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def direction(vectors: np.ndarray) -> np.ndarray:
    """As `unit`, but vectors of one dimension stay as they are: their direction is only a sign."""
    return unit(vectors) if vectors.shape[1] > 1 else vectors


@dataclass(frozen=True)
class Templates:
    """A classifier whose score for a class is that of its best linear template."""

    weights: np.ndarray  # (templates, dim), sorted by class
    offsets: np.ndarray  # (templates,)
    labels: np.ndarray  # (templates,) class numbers

    def scores(self, vectors: np.ndarray, classes: int) -> np.ndarray:
        """(rows, classes). A class that training lacked comes last."""
        known, starts = np.unique(self.labels, return_index=True)
        scores = np.empty((len(vectors), classes))
        for block in blocks(len(vectors), 512):
            best = np.maximum.reduceat(vectors[block] @ self.weights.T + self.offsets, starts, axis=1)
            scores[block] = best.min(axis=1, keepdims=True) - 1e-3
            scores[block, known] = best
        return scores


@dataclass(frozen=True)
class Backend:
    """A projection and a classifier."""

    centre: np.ndarray  # (dim,)
    directions: np.ndarray  # (dim, projected)
    cosine: bool  # whether projected vectors are brought to unit length
    templates: Templates
    typical: float = 0.0  # with two classes, the usual length of the centred scores

    def project(self, vectors: np.ndarray) -> np.ndarray:
        projected = vectors @ self.directions - self.centre @ self.directions
        return unit(projected) if self.cosine else projected

    def scores(self, vectors: np.ndarray, classes: int) -> np.ndarray:
        """(rows, classes), each row centred and of unit length, so that all back ends share one scale.

        That would leave two classes nothing but a sign, so their rows only approach it as the lead grows.
        """
        scores = self.templates.scores(self.project(vectors), classes)
        scores -= scores.mean(axis=1, keepdims=True)
        lengths = np.hypot(np.linalg.norm(scores, axis=1, keepdims=True), self.typical)
        return (scores / np.maximum(lengths, 1e-12)).astype(np.float32)

    def scaled(self, training: np.ndarray) -> Backend:
        """With `typical` measured on its training vectors."""
        if len(present := np.unique(self.templates.labels)) != 2:
            return self
        lead = np.diff(self.templates.scores(self.project(training), present[-1] + 1)[:, present])
        return replace(self, typical=float(np.sqrt(np.mean(lead**2) / 2)))

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        named = {"centre": self.centre, "directions": self.directions, "cosine": np.array(self.cosine)}
        named["typical"] = np.array(self.typical)
        return {f"{prefix}/{name}": array for name, array in (named | vars(self.templates)).items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], prefix: str) -> Backend:
        centre, directions, cosine, *templates = (
            arrays[f"{prefix}/{name}"]
            for name in ("centre", "directions", "cosine", "weights", "offsets", "labels")
        )
        return cls(
            centre, directions, bool(cosine), Templates(*templates), float(arrays.get(f"{prefix}/typical", 0))
        )
