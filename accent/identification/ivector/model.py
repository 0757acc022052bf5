"""The i-vector family's saved form: extractors, back ends and the voters among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.corpus.table import Speech
from accent.files import load_constants, read_json
from accent.identification.backends.fitted import Backend, unit
from accent.identification.backends.voting import vote
from accent.identification.family import Classifier
from accent.identification.ivector.extractor import Extractor
from accent.identification.ivector.features import Features
from accent.identification.scores import Systems
from accent.kaldi.archives import read_vectors, stream
from accent.kaldi.gmm import DiagonalGmm

Ivectors = dict[tuple[int, int], np.ndarray]  # one utterance's, by UBM size and dimension
PROJECTIONS = {"lda": "LDA", "rlda": "R-LDA", "sda": "SDA", "nca": "NCA"}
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

    def projected(self, ivectors: np.ndarray) -> dict[str, np.ndarray]:
        """The vectors after each projection, by its title."""
        vectors, own = (
            self.prepare(ivectors),
            {name.partition("-")[0]: it for name, it in self.pairings.items()},
        )
        titled = ((title, own[name]) for name, title in PROJECTIONS.items() if name in own)
        return {title: (vectors - backend.centre) @ backend.directions for title, backend in titled}

    def save(self, path: Path) -> None:
        arrays = {"basis": self.basis} | ({} if self.centre is None else {"centre": self.centre})
        for pairing, backend in self.pairings.items():
            arrays |= backend.arrays(pairing)
        np.savez(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Backends:
        with np.load(path) as file:
            arrays = dict(file)
        pairings = sorted({name.partition("/")[0] for name in arrays if "/" in name})
        return cls(
            arrays["basis"], arrays.get("centre"), {p: Backend.from_arrays(arrays, p) for p in pairings}
        )


def load_ivectors(archive: Path, keys: np.ndarray) -> np.ndarray:
    found = dict(stream([archive], read_vectors, set(keys.tolist())))
    return np.array([found[key] for key in keys.tolist()])


def stored(keys: Sequence[str], ivectors: list[Path]) -> list[Ivectors]:
    found: dict[str, Ivectors] = {key: {} for key in keys}
    for path in ivectors:
        for key, vector in stream([path], read_vectors, found):
            found[key][int(path.parts[-3]), int(path.parts[-2])] = vector
    return list(found.values())


class Voters(Classifier):
    """The folder is laid out as a fold's is, and has only the extractors that `observe` needs."""

    def __init__(self, folder: Path) -> None:
        description = read_json(folder / "voters.json")
        self.folder, self.classes = folder, description["classes"]
        self.votes: dict[str, list[Voter]] = {"ivector": description["voters"]} | description.get(
            "groups", {}
        )
        self.embedding = tuple(description.get("vectors", description["voters"][0][:2]))

    def vectors(self, observed: Sequence[Ivectors]) -> np.ndarray:
        return np.array([row[self.embedding] for row in observed])

    def observe(self, speech: Sequence[Speech], threads: int = 1) -> list[Ivectors]:
        from accent.identification.ivector.extract import frames_of, ivectors_of  # SciPy is slow to import

        recipe, used = load_constants(self.folder, Features), [self.embedding, *self.votes["ivector"]]
        frames, found = frames_of(speech, threads, recipe), Ivectors()
        for size in sorted({size for size, *_ in used}):
            dims = sorted({dim for other, dim, *_ in used if other == size})
            extractors = [self.folder / f"{size}/{dim}/final.ie" for dim in dims]
            extracted = ivectors_of(frames, self.folder / f"{size}/final.dubm", extractors, threads, recipe)
            found |= {(size, dim): ivectors for dim, ivectors in zip(dims, extracted, strict=True)}
        return [dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True)]

    def classify(self, observed: Sequence[Ivectors]) -> Systems:
        """The single systems of the extractors that were observed, and the votes that need no others."""
        singles = {}
        for size, dim in observed[0]:
            backends = Backends.load(self.folder / f"{size}/{dim}/backends.npz")
            vectors = backends.prepare(np.array([row[size, dim] for row in observed]))
            for pairing, backend in backends.pairings.items():
                singles[system_name(size, dim, pairing)] = backend.scores(vectors, self.classes)
        named = {name: [system_name(*voter) for voter in voters] for name, voters in self.votes.items()}
        return {
            name: vote(np.array([singles[voter] for voter in voters]))
            for name, voters in named.items()
            if set(voters) <= set(singles)
        } | singles
