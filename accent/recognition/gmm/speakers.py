"""The baseline adapted to sets of training speakers. A fold's jobs share the sets that all of them need."""

from collections import deque
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import Counts, StoredCounts, add
from accent.acoustic.mllr import Mllr
from accent.files import digest
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.pools import NEIGHBOURS, Choice

RECENT_SUMS = 32


class SpeakerModels:
    """`ready` is a file that `save` wrote. A model is the same whether it is found there or not."""

    def __init__(self, baseline: Baseline, counts: list[Path], min_frames: float, ready: Path | None) -> None:
        self.counts, self.min_frames = StoredCounts(counts), min_frames
        self.adapter = Mllr(baseline.model, baseline.regression_tree)
        self.ready = np.load(ready) if ready else {}
        self.recent = deque[tuple[Mapping[str, float], Counts]](maxlen=RECENT_SUMS)
        frame = baseline.front_end.frame_seconds
        self.seconds: Mapping[str, float] = {
            speaker: frames * frame for speaker, frames in self.counts.frames.items()
        }
        self.least_seconds = min_frames * frame

    def _sum(self, weights: Mapping[str, float]) -> Counts:
        """Sets that each leave out one test speaker are nearly alike, so one is made from another."""
        for earlier, total in self.recent:
            if len(earlier.items() ^ weights.items()) < len(weights) / 4:
                changes = [(key, -weight) for key, weight in earlier.items() - weights.items()]
                changes += weights.items() - earlier.items()
                return add(self.adapter.model, chain([(total, 1)], self._weighted(changes)))
        total = add(self.adapter.model, self._weighted(weights.items()), np.float64)
        if len(weights) > NEIGHBOURS:
            self.recent.appendleft((weights, total))
        return add(self.adapter.model, [(total, 1)])

    def _weighted(self, weights: Iterable[tuple[str, float]]) -> Iterable[tuple[Counts, float]]:
        return ((self.counts[key], weight) for key, weight in sorted(weights))

    def _moves(self, weights: Mapping[str, float]) -> np.ndarray:
        return self.adapter.moves(self._sum(weights), self.min_frames).astype(np.float32)

    def __call__(self, weights: Mapping[str, float]) -> AcousticModel:
        if (name := digest(weights)) in self.ready:
            return self.adapter.moved(self.ready[name][self.ready[f"{name}.leaves"]])
        return self.adapter.moved(self._moves(weights))

    def save(self, path: Path, choices: Iterable[Choice]) -> None:
        arrays = dict[str, np.ndarray]()
        for choice in choices:  # most leaves share their transform with others
            moves = self._moves(choice.weights)
            _, firsts, leaves = np.unique(
                [it.tobytes() for it in moves], return_index=True, return_inverse=True
            )
            arrays |= {choice.name: moves[firsts], f"{choice.name}.leaves": leaves}
        np.savez(path, allow_pickle=False, **arrays)
