"""A trained encoder system: the network, a classifier on each layer, and their fusion."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from accent.acoustic.extra import network_of, require_extra
from accent.corpus.table import Speech
from accent.files import load_constants
from accent.identification.encoder import format_1
from accent.identification.encoder.pooling import Embedding, Pooling, joined, load_network
from accent.identification.family import Classifier
from accent.identification.fusion.model import Fusions
from accent.identification.members import load_members
from accent.identification.ridge import Ridge, members
from accent.identification.scores import Systems
from accent.parallel import ordered_map


def mean_of(layers: Systems) -> Systems:
    """From each layer's (rows, penalties, accents) scores."""
    return {"mean": np.mean(list(layers.values()), axis=(0, 2))}


class LayerClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.folder, self.ridges = folder, load_members(folder / "ridges.npz", Ridge)
        self.fusion = Fusions.load(folder).fusions["encoder"]
        self.pooling = load_constants(folder, Pooling) if self.fusion.lengths else None  # None in format 1

    @cached_property
    def network(self) -> Any:
        require_extra("The encoder system")
        return load_network(network_of(self.folder), floats=not self.pooling)

    def observe(self, speech: Sequence[Speech], threads: int = 1) -> list[Embedding]:
        network, pooling = self.network, self.pooling

        def embed(one: Speech) -> Embedding:
            return (
                joined(pooling.parts(one, partial(pooling.stretches, network)))
                if pooling
                else format_1.embed(network, one)
            )

        return list(ordered_map(embed, speech, threads))

    def classify(self, observed: Sequence[Embedding]) -> Systems:
        layers = zip(self.ridges.items(), np.stack([one.layers for one in observed], axis=1), strict=True)
        each = {name: ridge.score(vectors) for (name, ridge), vectors in layers}
        fused = self.fusion.log_probabilities(
            mean_of(each) | members(self.ridges, each), np.array([one.seconds for one in observed])
        )
        return {"encoder": fused} | {name: scores.mean(axis=1) for name, scores in each.items()}

    def vectors(self, observed: Sequence[Embedding]) -> np.ndarray:
        """Of the middle one of the layers."""
        return np.array([one.layers[len(one.layers) // 2] for one in observed], np.float32)
