"""A trained encoder system: the network, a classifier on each layer, and their fusion."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.corpus.table import Speech
from accent.encoder.extra import require_extra
from accent.fusion import model as fusion
from accent.members import load_members
from accent.ridge import Ridge, members
from accent.scores import Scorer


def view_name(layer: int) -> str:
    return f"encoder/layer-{layer}"


class EncoderScorer:
    def __init__(self, folder: Path) -> None:
        require_extra()
        from accent.encoder.network import Network

        self.network = Network(folder / "network")
        self.ridges, self.fusion = (
            load_members(folder / "ridges.npz", Ridge),
            fusion.load(folder).fusions["encoder"],
        )

    def score(self, speech: Sequence[Speech], threads: int = 1) -> np.ndarray:
        names = [view_name(layer) for layer in self.network.layers]
        scores = np.zeros((len(speech), len(self.fusion.offsets)))
        for row, layers in enumerate(self.network.embed(((s.samples, s.rate) for s in speech), threads)):
            views = {n: self.ridges[n].score(vector[None]) for n, vector in zip(names, layers, strict=True)}
            scores[row] = self.fusion.log_probabilities(members(views))[0]
        return scores


def load(folder: Path) -> Scorer:
    return EncoderScorer(folder)
