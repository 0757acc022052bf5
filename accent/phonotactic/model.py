"""A trained phonotactic system: phone recognisers, their SVMs, and the fusion of those."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.asr.baseline import Baseline
from accent.corpus.table import Speech
from accent.files import read_json
from accent.fusion import model as fusion
from accent.members import load_members
from accent.parallel import blocks, ordered_map
from accent.phonotactic.compact import Compact
from accent.phonotactic.ngrams import Svm, vectorise, with_pooled
from accent.phonotactic.recognisers import recognise
from accent.scores import Scorer

BATCH = 16


class PhonotacticScorer:
    def __init__(self, folder: Path) -> None:
        compact = Compact.load(folder / "compact.npz")
        self.recognisers = [compact.natural(means) for means in np.load(folder / "means.npy")]
        self.baseline, self.graph, self.order = (
            Baseline(folder),
            folder / "graph.fst",
            read_json(folder / "order.json"),
        )
        self.svms, self.fusion = (
            load_members(folder / "svms.npz", Svm),
            fusion.load(folder).fusions["phonotactic"],
        )

    def score(self, speech: Sequence[Speech], threads: int = 1) -> np.ndarray:
        scored = ordered_map(self._score, (speech[batch] for batch in blocks(len(speech), BATCH)), threads)
        return np.concatenate([np.empty((0, len(self.fusion.offsets))), *scored])

    def _score(self, speech: Sequence[Speech]) -> np.ndarray:
        heard = recognise(
            self.graph, ((frames, self.recognisers) for frames in self.baseline.features(speech))
        )
        members = zip(self.svms.items(), zip(*map(with_pooled, heard), strict=True), strict=True)
        scores = {
            name: svm.score([vectorise(one, self.order) for one in phones]) for (name, svm), phones in members
        }
        return self.fusion.log_probabilities(scores)


def load(folder: Path) -> Scorer:
    return PhonotacticScorer(folder)
