"""A trained encoder system: the network, a classifier on each layer, and their fusion."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from accent.acoustic.extra import network_of, require_extra
from accent.corpus.table import Speech
from accent.files import load_constants
from accent.identification.encoder.pooling import Pooling
from accent.identification.family import Classifier
from accent.identification.fusion.model import Fusions
from accent.identification.members import load_members
from accent.identification.ridge import Ridge, members
from accent.identification.scores import Systems

if TYPE_CHECKING:
    from accent.acoustic.network import Network


def stored(keys: Sequence[str], embeddings: list[Path]) -> list[np.ndarray]:
    """Each row's (layers, 2 width)."""
    wanted, found = set(keys), dict[str, np.ndarray]()
    for file in map(np.load, embeddings):
        pairs = zip(file["keys"].tolist(), file["vectors"], strict=True)
        found |= {key: vectors.copy() for key, vectors in pairs if key in wanted}
    return [found[key] for key in keys]


class LayerClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.folder, self.ridges = folder, load_members(folder / "ridges.npz", Ridge)
        self.fusion = Fusions.load(folder).fusions["encoder"]
        self.pooling = load_constants(folder, Pooling)

    @cached_property
    def network(self) -> "Network":
        require_extra("The encoder system")
        from accent.acoustic.network import Network

        return Network(network_of(self.folder))

    def observe(self, speech: Sequence[Speech], threads: int = 1) -> list[np.ndarray]:
        return list(self.pooling.embed(self.network, ((one.samples, one.rate) for one in speech), threads))

    def classify(self, observed: Sequence[np.ndarray]) -> Systems:
        layers = zip(self.ridges.items(), np.swapaxes(observed, 0, 1), strict=True)
        each = {name: ridge.score(vectors) for (name, ridge), vectors in layers}
        fused = self.fusion.log_probabilities(members(self.ridges, each))
        return {"encoder": fused} | {name: scores.mean(axis=1) for name, scores in each.items()}
