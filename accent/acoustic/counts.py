"""Gaussian statistics of aligned speech. They add up, so a model of any set of speakers is one sum away."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.gmm import moments
from accent.parallel import blocks

BLOCK = 4096
LEAST_POSTERIOR = 1e-3


@dataclass(frozen=True)
class Counts:
    """Only the Gaussians that the speech reached are held."""

    gaussians: np.ndarray  # (reached,) indices, ascending
    sums: np.ndarray  # (reached, 2 features + 1) the `moments` of the frames, weighted by posterior

    def split(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Occupancy (reached, 1), and the sums of frames and of their squares."""
        features = self.sums.shape[1] // 2
        return self.sums[:, -1:], self.sums[:, :features], self.sums[:, features:-1]

    def only(self, mask: np.ndarray) -> "Counts":
        """The counts of the Gaussians in a mask over all of the model's."""
        return Counts(self.gaussians[mask[self.gaussians]], self.sums[mask[self.gaussians]])

    @cached_property
    def frames(self) -> float:
        return float(self.sums[:, -1].sum(dtype=float))


def accumulate(model: AcousticModel, aligned: Iterable[tuple[np.ndarray, np.ndarray]]) -> Counts:
    """Statistics of pairs of frames and alignment, each frame shared among its state's Gaussians."""
    mixture, starts = model.gaussians, model.starts
    total = np.zeros((len(mixture.means), 2 * mixture.means.shape[1] + 1))
    scales = np.log(mixture.weights) - 0.5 * np.log(mixture.variances).sum(axis=1)
    for frames, alignment in aligned:
        for block in blocks(len(frames), BLOCK):
            pdfs = model.transitions.pdf[alignment[block]]
            sizes = model.sizes[pdfs]
            firsts = np.cumsum(sizes) - sizes
            frame = np.repeat(np.arange(len(pdfs)), sizes)
            gaussian = starts[pdfs][frame] + np.arange(len(frame)) - firsts[frame]
            errors = frames[block][frame] - mixture.means[gaussian]
            scores = scales[gaussian] - 0.5 * np.einsum(
                "nd,nd->n", errors, errors / mixture.variances[gaussian]
            )
            posterior = np.exp(scores - np.maximum.reduceat(scores, firsts)[frame])
            posterior[posterior < LEAST_POSTERIOR] = 0
            posterior /= np.add.reduceat(posterior, firsts)[frame]
            kept = np.flatnonzero(posterior)
            kept = kept[np.argsort(gaussian[kept], kind="stable")]
            reached, places = np.unique(gaussian[kept], return_index=True)
            weighted = moments(frames[block][frame[kept]]) * posterior[kept, None]
            total[reached] += np.add.reduceat(weighted, places)
    return _reached(total)


def add(model: AcousticModel, weighted: Iterable[tuple[Counts, float]]) -> Counts:
    size, features = model.gaussians.means.shape
    total = np.zeros((size, 2 * features + 1))
    for counts, weight in weighted:
        total[counts.gaussians] += weight * counts.sums
    return _reached(total)


def _reached(total: np.ndarray) -> Counts:
    gaussians = np.flatnonzero(total[:, -1])
    return Counts(gaussians.astype(np.int32), total[gaussians].astype(np.float32))


def save_counts(path: Path, counts: Mapping[str, Counts]) -> None:
    arrays = {
        f"{name}.{part}": getattr(held, part)
        for name, held in counts.items()
        for part in ("gaussians", "sums")
    }
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_counts(paths: Iterable[Path]) -> dict[str, Counts]:
    counts = {}
    for path in paths:
        with np.load(path) as file:
            for name in sorted({entry.partition(".")[0] for entry in file.files}):
                counts[name] = Counts(file[f"{name}.gaussians"], file[f"{name}.sums"])
    return counts
