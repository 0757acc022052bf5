"""The i-vector family's saved form: extractors, back ends and the voters among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.backends.fitted import Backend, unit
from accent.backends.voting import vote
from accent.corpus.table import Speech
from accent.files import link, read_json, write_json
from accent.ivector.extract import frames_of, ivectors_of
from accent.ivector.extractor import Extractor
from accent.kaldi.gmm import DiagonalGmm
from accent.parallel import blocks

BLOCK = 512  # utterances whose frames and statistics are held at a time
Voter = tuple[int, int, str]  # UBM size, dimension and pairing


def system_name(size: int, dim: int, pairing: str) -> str:
    return f"ivector/{size}x{dim}/{pairing}"


def voter_of(system: str) -> Voter:
    _, shape, pairing = system.split("/")
    size, dim = shape.split("x")
    return int(size), int(dim), pairing


def supervector_basis(extractor: Extractor, ubm: DiagonalGmm) -> np.ndarray:
    """The (dim, dim) map after which i-vectors lie as far apart as the GMMs that they stand for.

    Training makes i-vectors white, so a direction of noise looks as large as any other. In this basis a back
    end's shrinkage falls on the directions that move the means least.
    """
    weighted = extractor.total_variability * np.sqrt(ubm.weights, dtype=np.float32)[:, None, None]
    flat = weighted.reshape(-1, weighted.shape[2])
    variances, axes = np.linalg.eigh((flat.T @ flat).astype(float))
    return axes * np.sqrt(np.maximum(variances, 0))


@dataclass(frozen=True)
class Backends:
    """All that follows one extractor."""

    basis: np.ndarray  # (dim, dim)
    centre: np.ndarray | None  # of length normalisation, if it is on
    pairings: dict[str, Backend]

    def prepare(self, ivectors: np.ndarray) -> np.ndarray:
        vectors = ivectors @ self.basis
        return vectors if self.centre is None else unit(vectors - self.centre)

    def save(self, path: Path) -> None:
        arrays = {"basis": self.basis} | ({} if self.centre is None else {"centre": self.centre})
        for pairing, backend in self.pairings.items():
            arrays |= backend.arrays(pairing)
        np.savez(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Backends":
        with np.load(path) as file:
            arrays = dict(file)
        pairings = sorted({name.partition("/")[0] for name in arrays if "/" in name})
        return cls(
            arrays["basis"], arrays.get("centre"), {p: Backend.from_arrays(arrays, p) for p in pairings}
        )


@dataclass(frozen=True)
class Model:
    """The folder has `voters.json`, and the files that the voters need, laid out as in a fold's folder."""

    folder: Path
    classes: int
    voters: list[Voter]

    def score(self, speech: Sequence[Speech], threads: int = 1) -> np.ndarray:
        scores = np.empty((len(speech), self.classes), np.float32)
        for block in blocks(len(speech), BLOCK):
            frames = frames_of(speech[block], threads)
            voted: dict[Voter, np.ndarray] = {}
            for size in sorted({size for size, _, _ in self.voters}):
                dims = sorted({dim for other, dim, _ in self.voters if other == size})
                folder = self.folder / str(size)
                extractors = [folder / f"{dim}/final.ie" for dim in dims]
                extracted = ivectors_of(frames, folder / "final.dubm", extractors, threads)
                for dim, ivectors in zip(dims, extracted, strict=True):
                    backends = Backends.load(folder / f"{dim}/backends.npz")
                    vectors = backends.prepare(ivectors)
                    voted |= {
                        (size, dim, p): b.scores(vectors, self.classes) for p, b in backends.pairings.items()
                    }
            scores[block] = vote(np.array([voted[voter] for voter in self.voters]))
        return scores

    def save(self, source: Path) -> None:
        """Take the voters' files from the fold's folder."""
        for size, dim in {voter[:2] for voter in self.voters}:
            for name in ("final.dubm", f"{dim}/final.ie", f"{dim}/backends.npz"):
                link(source / str(size) / name, self.folder / str(size) / name)
        write_json(self.folder / "voters.json", {"classes": self.classes, "voters": self.voters})


def load(folder: Path) -> Model:
    stored = read_json(folder / "voters.json")
    return Model(folder, stored["classes"], [(size, dim, pairing) for size, dim, pairing in stored["voters"]])
