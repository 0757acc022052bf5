"""The GMM-HMM under the conditions: MLLR from speakers' statistics, or from a first pass.

The conditions' models search nearly the same paths, so they share lattices. A lattice flatters a model that
is much worse than the one that made it, and holds back one that is much better. So the baseline and the
model of all accents each make one, and a model takes its path from that of its own kind.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import accumulate
from accent.acoustic.mllr import mllr
from accent.corpus.table import Speech, Table
from accent.kaldi.lattice import pack, unpack
from accent.parallel import weighed_blocks
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.speakers import SpeakerModels
from accent.recognition.gmm.states import StateScorer
from accent.recognition.recogniser import Decoded

UNADAPTED, ADAPTED = range(2)
SEARCHED_FRAMES = 30_000  # whose lattices are held unpacked


class Model(NamedTuple):
    scorer: StateScorer
    kinds: tuple[int, ...]  # the lattices in which it seeks its path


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
        share_lattices: bool = False,
    ) -> None:
        self.shares = bool(share_lattices and search.lattice_beam)
        self.baseline, self.speech, self.features = Baseline(baseline), speech, dict[str, np.ndarray]()
        self.decoder = Decoder(graph, self.baseline, search)
        self.models = SpeakerModels(self.baseline, counts, min_frames, models)
        self.seconds, self.least_seconds = self.models.seconds, self.models.least_seconds
        self.unadapted = Model(StateScorer(self.baseline.model), (UNADAPTED,))
        self.guides, self.lattices = dict[str, Model](), (dict[str, bytes](), dict[str, bytes]())  # by kind

    def adapt(self, weights: Mapping[str, float]) -> Model:
        return Model(StateScorer(self.models(weights)), (ADAPTED,)) if weights else self.unadapted

    def adapt_to_speaker(self, model: Model, heard: Mapping[str, Decoded]) -> Model:
        self._hear(heard)
        counts = accumulate(model.scorer.model, ((self.features[key], heard[key].path) for key in heard))
        moved = mllr(model.scorer.model, self.baseline.regression_tree, counts, self.models.min_frames)
        return Model(StateScorer(moved), tuple(sorted({*model.kinds, ADAPTED})))

    def focus(self, guides: Mapping[str, Model], kept: dict[str, bytes]) -> None:
        self.guides, self.features = dict(guides) if self.shares else {}, {}
        self.lattices = ({}, kept)

    def _hear(self, keys: Iterable[str]) -> None:
        if set(keys) - self.features.keys():  # one call for all that are likely to follow
            new = sorted({*keys, *self.guides} - self.features.keys())
            self.features.update(zip(new, self.baseline.features(self.speech(new)), strict=True))

    def _search(self, wanted: Iterable[tuple[int, str]]) -> None:
        """Make the lattices of these kinds and keys that are missing."""
        new = sorted({(kind, key) for kind, key in wanted if key not in self.lattices[kind]})
        for block in weighed_blocks([len(self.features[key]) for _, key in new], SEARCHED_FRAMES):
            searches = [
                ((self.guides[key] if kind == ADAPTED else self.unadapted).scorer, self.features[key])
                for kind, key in new[block]
            ]
            for (kind, key), found in zip(new[block], self.decoder.lattices(searches), strict=True):
                self.lattices[kind][key] = pack(found)

    def _rescored(self, key: str, models: Sequence[Model]) -> list[Decoded | None]:
        paths = {
            kind: self.decoder.paths(unpack(self.lattices[kind][key]), self.features[key])
            for kind in {kind for model in models for kind in model.kinds}
        }
        return [self.decoder.rescore([it.scorer], *map(paths.__getitem__, it.kinds)) for it in models]

    def decode(self, requests: Iterable[tuple[Model, Sequence[str]]]) -> list[Decoded | None]:
        pairs, guided = [(model, key) for model, keys in requests for key in keys], defaultdict(list)
        self._hear([key for _, key in pairs])
        for model, key in pairs:
            if key in self.guides:
                guided[key].append(model)
        self._search(
            (kind, key) for key, models in guided.items() for model in models for kind in model.kinds
        )
        rescored = {key: iter(self._rescored(key, models)) for key, models in guided.items()}
        alone = (([model.scorer], self.features[key]) for model, key in pairs if key not in guided)
        searched = iter(self.decoder.decode(alone))
        return [next(rescored.get(key, searched)) for _, key in pairs]
