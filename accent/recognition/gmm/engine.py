"""The GMM-HMM under the conditions: MLLR from speakers' statistics, or from a first pass.

Each model searches for itself. Another model's lattice would hold a weak model up and a strong one back.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import accumulate
from accent.acoustic.mllr import mllr
from accent.corpus.table import Speech, Table
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.gmm.decoding import Decoder, Scorers, Search
from accent.recognition.gmm.speakers import SpeakerModels
from accent.recognition.gmm.states import StateScorer
from accent.recognition.recogniser import Decoded

MODELS = 16  # that are in memory together, and whose utterances get their features in one call


class GmmEngine:
    def __init__(
        self,
        rows: Table,
        speech: Callable[[Sequence[str]], list[Speech]],
        baseline: Path,
        graph: Path,
        counts: list[Path],
        search: Search,
        min_frames: float,
        models: Path | None = None,
    ) -> None:
        self.baseline, self.speech, self.features = Baseline(baseline), speech, dict[str, np.ndarray]()
        self.decoder = Decoder(graph, self.baseline, search)
        self.models = SpeakerModels(self.baseline, counts, min_frames, models)
        self.seconds, self.least_seconds = self.models.seconds, self.models.least_seconds

    def adapt(self, weights: Mapping[str, float]) -> AcousticModel:
        return self.models(weights) if weights else self.baseline.model

    def adapt_to_speaker(self, model: AcousticModel, heard: Mapping[str, Decoded]) -> AcousticModel:
        pairs = zip(self._features(list(heard)), (it.path for it in heard.values()), strict=True)
        return mllr(model, self.baseline.regression_tree, accumulate(model, pairs), self.models.min_frames)

    def _features(self, keys: Sequence[str]) -> list[np.ndarray]:
        if new := sorted(set(keys) - self.features.keys()):
            self.features.update(zip(new, self.baseline.features(self.speech(new)), strict=True))
        return [self.features[key] for key in keys]

    def decode(self, requests: Iterable[tuple[AcousticModel, Sequence[str]]]) -> list[Decoded | None]:
        def scored() -> Iterator[tuple[Scorers, np.ndarray]]:
            for batch in itertools.batched(requests, MODELS, strict=False):
                self._features([key for _, keys in batch for key in keys])
                for model, keys in batch:
                    scorers = [StateScorer(model)]
                    yield from ((scorers, self.features[key]) for key in keys)

        return self.decoder.decode(scored())
