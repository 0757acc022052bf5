"""Ridge classifiers on the user's vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.identification.family import Classifier, Reader
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import cross_fit
from accent.identification.members import load_members, save_members
from accent.identification.ridge import Ridge, members, train
from accent.identification.rows import Rows
from accent.identification.scores import Systems

NAME = "vectors"


def fit(rows: Rows, read: Reader, folder: Path) -> Systems:
    ridge, inner = train(np.array(read(rows.keys.tolist())), rows)
    fusion, fused = cross_fit(members({NAME: ridge}, {NAME: inner}), rows)
    Fusions(rows.accents.tolist(), {NAME: fusion}).save(folder)
    save_members(folder / "ridges.npz", {NAME: ridge})
    return {NAME: fused}


class VectorClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.ridges, self.fusion = (
            load_members(folder / "ridges.npz", Ridge),
            Fusions.load(folder).fusions[NAME],
        )

    def vectors(self, observed: Sequence[np.ndarray]) -> np.ndarray:
        return np.array(observed)

    def classify(self, observed: Sequence[np.ndarray]) -> Systems:
        scores = members(self.ridges, {NAME: self.ridges[NAME].score(np.array(observed))})
        return {NAME: self.fusion.log_probabilities(scores)}
