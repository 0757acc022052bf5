"""A trained aligned system: a classifier on each view, fused with the words' views or without them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.aligned.segments import measure_all
from accent.aligned.views import shared_words, views
from accent.asr.baseline import Baseline
from accent.asr.text import normalise
from accent.corpus.table import Speech
from accent.files import read_json
from accent.fusion import model as fusion
from accent.members import load_members
from accent.parallel import blocks
from accent.phonotactic.compact import Compact
from accent.ridge import Ridge, members
from accent.scores import Scorer

BATCH = 64


class AlignedScorer:
    def __init__(self, folder: Path) -> None:
        self.baseline, self.compact = Baseline(folder / "baseline"), Compact.load(folder / "compact.npz")
        self.ridges, self.fused = load_members(folder / "ridges.npz", Ridge), fusion.load(folder)
        stored = read_json(folder / "units.json")
        self.units, self.least_words = stored["units"], stored["least_words"]

    def score(self, speech: Sequence[Speech], threads: int = 1) -> np.ndarray:
        """A row that will not align with its text gets zeros."""
        # One batch at a time: espeak-ng, which pronounces the words, has one state for the whole process.
        scored = [self._score(speech[batch]) for batch in blocks(len(speech), BATCH)]
        return np.concatenate([np.empty((0, len(self.fused.accents))), *scored])

    def _score(self, speech: Sequence[Speech]) -> np.ndarray:
        features = {str(row): frames for row, frames in enumerate(self.baseline.features(speech))}
        transcripts = {str(row): words for row, one in enumerate(speech) if (words := normalise(one.text))}
        scores = np.zeros((len(speech), len(self.fused.accents)))
        if found := dict(measure_all(self.baseline, self.compact, features, transcripts)):
            measured = list(found.values())
            each = members({name: self.ridges[name].score(v) for name, v in views(measured, self.units)})
            by_phone, by_word = (
                self.fused.fusions[level].log_probabilities(each) for level in ("phones", "words")
            )
            familiar = shared_words(measured, self.units) >= self.least_words
            scores[list(map(int, found))] = np.where(familiar[:, None], by_word, by_phone)
        return scores


def load(folder: Path) -> Scorer:
    return AlignedScorer(folder)
