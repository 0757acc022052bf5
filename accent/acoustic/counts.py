"""Gaussian statistics of aligned speech. They add up, so a model of any set of speakers is one sum away."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from accent.corpus.table import even_weights
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.gmm import DiagonalGmm, moments
from accent.parallel import blocks

BLOCK = 4096
LEAST_POSTERIOR, ROUNDING = 1e-3, 1e-10
OPEN_FILES, KEPT_SPEAKERS = 16, 400


@dataclass(frozen=True)
class Counts:
    """Only the Gaussians that the speech reached are held."""

    gaussians: np.ndarray  # (reached,) indices, ascending
    sums: np.ndarray  # (reached, 2 features + 1) the `moments` of the frames, weighted by posterior

    def split(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Occupancy (reached, 1), and the sums of frames and of their squares."""
        features = self.sums.shape[1] // 2
        return self.sums[:, -1:], self.sums[:, :features], self.sums[:, features:-1]

    def only(self, mask: np.ndarray) -> Counts:
        """The counts of the Gaussians in a mask over all of the model's."""
        return Counts(self.gaussians[mask[self.gaussians]], self.sums[mask[self.gaussians]])

    @cached_property
    def frames(self) -> float:
        return float(self.sums[:, -1].sum(dtype=float))


def accumulate(model: AcousticModel, aligned: Iterable[tuple[np.ndarray, np.ndarray]]) -> Counts:
    """Statistics of pairs of frames and alignment, each frame shared among its state's Gaussians."""
    parts = (
        _of_block(model, frames[block], model.transitions.pdf[alignment[block]])
        for frames, alignment in aligned
        for block in blocks(len(frames), BLOCK)
    )
    return add(model, ((part, 1) for part in parts))


def _of_block(model: AcousticModel, frames: np.ndarray, pdfs: np.ndarray) -> Counts:
    from scipy.sparse import csc_array  # it is slow to import

    (gaussian, firsts), mixture = model.gaussians_of(pdfs), model.gaussians
    frame = np.repeat(np.arange(len(pdfs)), model.sizes[pdfs])
    used, place = np.unique(gaussian, return_inverse=True)
    own = DiagonalGmm(mixture.weights[used], mixture.means[used], mixture.variances[used])
    expanded = moments(frames)
    scores = np.einsum("nd,nd->n", expanded[frame], own.rows()[place])
    posterior = np.exp(scores - np.maximum.reduceat(scores, firsts)[frame])
    posterior[posterior < LEAST_POSTERIOR] = 0
    posterior /= np.add.reduceat(posterior, firsts)[frame]
    shares = csc_array((posterior, place, np.r_[firsts, len(place)]), shape=(len(used), len(frames)))
    return _reached(used, shares @ expanded.astype(float))


def add(model: AcousticModel, weighted: Iterable[tuple[Counts, float]], kind: type = np.float32) -> Counts:
    """From a sum of the `kind` float64, a negative weight takes counts out again without a trace."""
    size, features = model.gaussians.means.shape
    total = np.zeros((0, 2 * features + 1))
    place, gaussians = np.full(size, -1), np.empty(0, np.int32)
    for counts, weight in weighted:
        if len(new := counts.gaussians[place[counts.gaussians] < 0]):
            place[new], gaussians = len(gaussians) + np.arange(len(new)), np.r_[gaussians, new]
            total = total if len(total) >= len(gaussians) else np.pad(total, [(0, len(gaussians)), (0, 0)])
        total[place[counts.gaussians]] += np.float32(weight) * counts.sums
    return _reached(gaussians := np.sort(gaussians), total[place[gaussians]], kind)


def add_evenly(model: AcousticModel, counts: StoredCounts, speakers: Iterable[str]) -> Counts:
    """No speaker counts for more frames than the median one."""
    weights = even_weights({key: counts.frames[key] for key in speakers})
    return add(model, ((counts[key], weight) for key, weight in weights.items()))


def _reached(gaussians: np.ndarray, sums: np.ndarray, kind: type = np.float32) -> Counts:
    reached = sums[:, -1] > ROUNDING
    return Counts(gaussians[reached].astype(np.int32), sums[reached].astype(kind))


def save_counts(path: Path, counts: Mapping[str, Counts]) -> None:
    """As each Gaussian's frames, and their mean and deviation, for which 16-bit floats are enough."""
    arrays = {"names": np.array(list(counts), str), "totals": np.array([it.frames for it in counts.values()])}
    for name, own in counts.items():
        frames, sums, squares = own.split()
        means = sums / frames
        moments = np.c_[means, np.sqrt(np.maximum(squares / frames - means**2, 0))].astype(np.float16)
        parts = {"gaussians": own.gaussians, "frames": frames.astype(np.float32), "moments": moments}
        arrays |= {f"{name}.{part}": array for part, array in parts.items()}
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _read_counts(file: Mapping[str, np.ndarray], name: str) -> Counts:
    means, deviations = np.hsplit(file[f"{name}.moments"].astype(np.float32), 2)
    sums = np.c_[means, means**2 + deviations**2, np.ones_like(means[:, 0])] * file[f"{name}.frames"]
    return Counts(file[f"{name}.gaussians"], sums)


class StoredCounts(Mapping[str, Counts]):
    """The speakers in some files of `save_counts`. Each is read when asked for, and few are kept."""

    def __init__(self, paths: Iterable[Path]) -> None:
        places, self.frames, opened = dict[str, Path](), dict[str, float](), lru_cache(OPEN_FILES)(np.load)
        self.read = lru_cache(KEPT_SPEAKERS)(lambda name: _read_counts(opened(places[name]), name))
        for path in paths:
            names = (file := opened(path))["names"].tolist()
            places.update(dict.fromkeys(names, path))
            self.frames.update(zip(names, file["totals"].tolist(), strict=True))

    def __getitem__(self, name: str) -> Counts:
        return self.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self.frames

    def __iter__(self) -> Iterator[str]:
        return iter(self.frames)

    def __len__(self) -> int:
        return len(self.frames)
