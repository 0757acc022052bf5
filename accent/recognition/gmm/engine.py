"""The GMM-HMM under the conditions: MLLR from speakers' statistics, or from a first pass."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import Counts, accumulate, add, load_counts
from accent.acoustic.mllr import mllr
from accent.corpus.table import Speech, Table
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.recogniser import Decoded

Models = list[AcousticModel]  # one, or several that take turns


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
    ) -> None:
        self.baseline, self.speech, self.min_frames = Baseline(baseline), speech, min_frames
        self.counts, self.features = load_counts(counts), dict[str, np.ndarray]()
        self.decoder, frame = Decoder(graph, self.baseline, search), self.baseline.front_end.frame_seconds
        self.seconds: Mapping[str, float] = {
            speaker: own.frames * frame for speaker, own in self.counts.items()
        }
        self.least_seconds = min_frames * frame

    def _mllr(self, model: AcousticModel, counts: Counts) -> Models:
        return [mllr(model, self.baseline.regression_tree, counts, self.min_frames)]

    def adapt(self, weights: Mapping[str, float]) -> Models:
        model = self.baseline.model
        return self._mllr(model, add(model, ((self.counts[key], weight) for key, weight in weights.items())))

    def adapt_to_speaker(self, models: Models, heard: Mapping[str, Decoded]) -> Models:
        self.hear(heard)
        return self._mllr(
            models[0], accumulate(models[0], ((self.features[key], heard[key].path) for key in heard))
        )

    def hear(self, keys: Iterable[str]) -> None:
        if new := sorted(set(keys) - self.features.keys()):
            self.features.update(zip(new, self.baseline.features(self.speech(new)), strict=True))

    def decode(self, requests: Iterable[tuple[Models, Sequence[str]]]) -> list[Decoded | None]:
        return self.decoder.decode_keys(requests, self.features, self.hear)
