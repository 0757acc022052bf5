"""The baseline adapted to sets of training speakers. A fold's jobs share the sets that all of them need."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import StoredCounts, add
from accent.acoustic.mllr import Mllr
from accent.files import digest
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.pools import Choice


class SpeakerModels:
    """`ready` is a file that `save` wrote. A model is the same whether it is found there or not."""

    def __init__(self, baseline: Baseline, counts: list[Path], min_frames: float, ready: Path | None) -> None:
        self.counts, self.min_frames = StoredCounts(counts), min_frames
        self.adapter = Mllr(baseline.model, baseline.regression_tree)
        self.ready = np.load(ready) if ready else {}
        frame = baseline.front_end.frame_seconds
        self.seconds: Mapping[str, float] = {
            speaker: frames * frame for speaker, frames in self.counts.frames.items()
        }
        self.least_seconds = min_frames * frame

    def _moves(self, weights: Mapping[str, float]) -> np.ndarray:
        counts = add(self.adapter.model, ((self.counts[key], weights[key]) for key in sorted(weights)))
        return self.adapter.moves(counts, self.min_frames).astype(np.float32)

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
