"""Decoding: every Gaussian scored by one matrix product, then Kaldi's search."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.files import read_json
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_integers, stream
from accent.kaldi.gmm import moments
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.recognition.recogniser import Decoded

BLOCK = 128  # frames scored at a time
TURN = 2 * BLOCK
PIECE = 6000  # frames searched at a time, which bounds the memory that a long recording takes
CUT_REGION, CUT_WIDTH = (
    1500,
    21,
)  # a piece ends in its last frames, amid the stretch that is most like silence


@dataclass(frozen=True)
class Search:
    lm_weight: float
    beam: float
    max_active: int

    def options(self) -> list[str]:
        return [
            f"--acoustic-scale={1 / self.lm_weight}",
            f"--beam={self.beam}",
            f"--max-active={self.max_active}",
        ]


class StateScorer:
    """The log-likelihood of each tied state, taken as that of its best Gaussian."""

    def __init__(self, model: AcousticModel) -> None:
        # With the largest states first, the k-th Gaussians of all states are one run of columns.
        order = np.argsort(-model.sizes, kind="stable")
        starts, self.place = model.starts[order], np.argsort(order)
        self.widths = [int(np.sum(model.sizes > rank)) for rank in range(model.sizes.max())]
        columns = np.concatenate([starts[:width] + rank for rank, width in enumerate(self.widths)])
        self.natural = np.take(model.gaussians.natural(), columns, axis=1)

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """(frames, pdfs)"""
        scores = moments(frames) @ self.natural
        start = self.widths[0]
        for width in self.widths[1:]:
            np.maximum(scores[:, :width], scores[:, start : start + width], out=scores[:, :width])
            start += width
        return np.take(scores, self.place, axis=1, mode="clip")


def turns(frames: int, models: int) -> np.ndarray:
    """Which model scores each frame. The length picks the first, so that short utterances spread evenly."""
    return (np.arange(frames) // TURN + frames) % models


class Decoder:
    """Searches one graph with the baseline or any model adapted from it."""

    def __init__(self, graph: Path, baseline: Baseline, search: Search) -> None:
        self.graph, self.transitions, self.search = graph, baseline.model.transitions, search
        self.silent_pdfs = np.unique(
            self.transitions.pdf[np.isin(self.transitions.phone, baseline.phones.silences)]
        )
        self.words = ["", *read_json(graph / "words.json")]

    def decode(self, requests: Iterable[tuple[Sequence[StateScorer], np.ndarray]]) -> list[Decoded | None]:
        """The best path for each request, or None. Its frames are scored by one model, or several in `turns`.

        The graph is read once and requests are taken one at a time, so hand over a long generator.
        """
        pending = iter(requests)
        if not (first := list(itertools.islice(pending, 1))):
            return []
        keys: list[list[str]] = []

        def feed(file: IO[bytes]) -> None:
            for scorers, frames in itertools.chain(first, pending):
                keys.append([])
                turn, states = turns(len(frames), len(scorers)), len(scorers[0].place)
                for start, end in itertools.pairwise(self._cuts(scorers[0], frames)):
                    keys[-1].append(f"{len(keys)}-{start}")
                    file.write(encode(keys[-1][-1]) + BINARY + encode("FM", end - start, states))
                    edges = [start, *range(start - start % BLOCK + BLOCK, end, BLOCK), end]
                    for low, high in itertools.pairwise(edges):
                        file.write(scorers[turn[low]](frames[low:high]).data)

        with workspace(self.graph / "HCLG.fst") as folder:
            (folder / "model").write_bytes(self.transitions.encoded)
            results = [folder / "words", folder / "alignments"]
            files = [folder / "model", folder / "HCLG.fst", "ark:-", *(f"ark:{path}" for path in results)]
            run(["decode-faster-mapped", *self.search.options(), *files], feed=feed)
            words, alignments = (dict(stream([path], read_integers)) for path in results)
        return [
            Decoded(
                " ".join(self.words[label] for key in pieces for label in words[key]),
                np.concatenate([alignments[key] for key in pieces]),
            )
            if all(key in words for key in pieces)
            else None
            for pieces in keys
        ]

    def decode_keys(
        self,
        requests: Iterable[tuple[Sequence[AcousticModel], Sequence[str]]],
        features: Mapping[str, np.ndarray],
        hear: Callable[[Sequence[str]], None] = lambda keys: None,
    ) -> list[Decoded | None]:
        """As an engine decodes. `hear` makes sure that `features` has the keys."""

        def scored() -> Iterator[tuple[list[StateScorer], np.ndarray]]:
            for models, keys in requests:
                hear(keys)
                scorers = [StateScorer(model) for model in models]
                yield from ((scorers, features[key]) for key in keys)

        return self.decode(scored())

    def _cuts(self, scorer: StateScorer, frames: np.ndarray) -> list[int]:
        cuts = [0]
        while len(frames) - cuts[-1] > PIECE + CUT_REGION:
            start = cuts[-1] + PIECE - CUT_REGION
            scores = scorer(frames[start : start + CUT_REGION])
            silence = scores[:, self.silent_pdfs].max(axis=1) - scores.max(axis=1)
            quietest = np.convolve(silence, np.hanning(CUT_WIDTH), "valid").argmax()
            cuts.append(start + int(quietest) + CUT_WIDTH // 2)
        return [*cuts, len(frames)]
