"""A trained aligned system: a classifier on each supervector, fused with those of words or without them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.corpus.table import Speech
from accent.files import load_constants, read_json
from accent.identification.aligned.segments import Measured, Measuring, measure_all
from accent.identification.aligned.supervectors import shared_words, supervectors
from accent.identification.family import Classifier
from accent.identification.fusion.model import Fusions
from accent.identification.members import load_members
from accent.identification.ridge import Ridge, members
from accent.identification.scores import Systems


class SegmentClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.folder, self.fused = folder, Fusions.load(folder)
        self.ridges, stored = load_members(folder / "ridges.npz", Ridge), read_json(folder / "units.json")
        self.units, self.least_words = stored["units"], stored["least_words"]

    def observe(self, speech: Sequence[Speech], threads: int = 1) -> list[Measured | None]:
        """On one thread: espeak-ng, which pronounces the words, has one state for the whole process."""
        baseline, merged = (
            Baseline(self.folder / "baseline"),
            ContextFreeModel.load(self.folder / "compact.npz"),
        )
        features = {str(row): frames for row, frames in enumerate(baseline.features(speech))}
        said = {str(row): words for row, one in enumerate(speech) if (words := baseline.words(one.text))}
        found = dict(
            measure_all(baseline, merged, features, said, None, load_constants(self.folder, Measuring))
        )
        return list(map(found.get, features))

    def classify(self, observed: Sequence[Measured | None]) -> Systems:
        if not (measured := [one for one in observed if one]):
            unscored = np.full((len(observed), len(self.fused.accents)), np.nan)
            return dict.fromkeys(["aligned", "aligned/phones", *self.ridges], unscored)
        each = {
            name: self.ridges[name].score(vectors) for name, vectors in supervectors(measured, self.units)
        }
        scores = members(self.ridges, each)
        fused = {level: fusion.log_probabilities(scores) for level, fusion in self.fused.fusions.items()}
        return self.systems(observed, each, fused)

    def systems(self, observed: Sequence[Measured | None], each: Systems, fused: Systems) -> Systems:
        """From the scores of the rows that aligned. One with few known words is scored by its phones."""
        familiar = shared_words([one for one in observed if one], self.units) >= self.least_words
        found = {"aligned": np.where(familiar[:, None], fused["words"], fused["phones"])}
        found |= {"aligned/phones": fused["phones"]} | {name: own.mean(axis=1) for name, own in each.items()}
        padded = np.full((len(found), len(observed), len(self.fused.accents)), np.nan)
        padded[:, [one is not None for one in observed]] = list(found.values())
        return dict(zip(found, padded, strict=True))
