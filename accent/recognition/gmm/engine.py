"""The GMM-HMM under the conditions: MLLR from speakers' statistics, or from a first pass.

Each model searches for itself. Another model's lattice would hold a weak model up and a strong one back.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import accumulate
from accent.acoustic.mllr import mllr
from accent.corpus.table import Speech, Table
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.gmm.decoding import Decoder, Search, Thinned
from accent.recognition.gmm.speakers import SpeakerModels
from accent.recognition.gmm.states import Scorers, StateScorer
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
        self.baseline, self.speech, self.features = Baseline(baseline), speech, dict[str, Thinned]()
        self.decoder = Decoder(graph, self.baseline, search)
        self.models = SpeakerModels(self.baseline, counts, min_frames, models)
        self.seconds, self.least_seconds = self.models.seconds, self.models.least_seconds

    def adapt(self, weights: Mapping[str, float]) -> AcousticModel:
        return self.models(weights) if weights else self.baseline.model

    def adapt_to_speaker(self, model: AcousticModel, heard: Mapping[str, Decoded]) -> AcousticModel:
        self._prepare(list(heard))
        pairs = ((self.features[key].frames, it.path) for key, it in heard.items())
        return mllr(model, self.baseline.regression_tree, accumulate(model, pairs), self.models.min_frames)

    def _prepare(self, keys: Sequence[str]) -> None:
        if new := sorted(set(keys) - self.features.keys()):
            thinned = map(self.decoder.thin, self.baseline.features(self.speech(new)))
            self.features.update(zip(new, thinned, strict=True))

    def decode(self, requests: Iterable[tuple[AcousticModel, Sequence[str]]]) -> list[Decoded | None]:
        def scored() -> Iterator[tuple[Scorers, Thinned]]:
            for batch in itertools.batched(requests, MODELS, strict=False):
                self._prepare([key for _, keys in batch for key in keys])
                for model, keys in batch:
                    scorers = [StateScorer(model)]
                    yield from ((scorers, self.features[key]) for key in keys)

        return self.decoder.decode(scored())
