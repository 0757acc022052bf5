"""Decoding: every Gaussian scored by one matrix product, then Kaldi's search."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from accent.asr.baseline import Baseline
from accent.files import read_json
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_integers, stream
from accent.kaldi.gmm import moments
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.parallel import blocks

BLOCK = 128  # frames scored at a time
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


class Decoded(NamedTuple):
    words: list[str]
    alignment: np.ndarray  # (frames,) transition ids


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


class Decoder:
    """Searches one graph with the baseline or any model adapted from it."""

    def __init__(self, graph: Path, baseline: Baseline, search: Search) -> None:
        self.graph, self.transitions, self.search = graph, baseline.model.transitions, search
        self.silent_pdfs = np.unique(
            self.transitions.pdf[np.isin(self.transitions.phone, baseline.phones.silences)]
        )
        self.words = ["", *read_json(graph / "words.json")]

    def decode(self, requests: Iterable[tuple[StateScorer, np.ndarray]]) -> list[Decoded | None]:
        """The best path for each pair of model and frames; None where the search found none.

        The graph is read once and requests are taken one at a time, so hand over a long generator.
        """
        pending = iter(requests)
        if not (first := list(itertools.islice(pending, 1))):
            return []
        keys: list[list[str]] = []

        def feed(file: IO[bytes]) -> None:
            for scorer, frames in itertools.chain(first, pending):
                keys.append([])
                for piece in self._pieces(scorer, frames):
                    keys[-1].append(f"{len(keys)}-{len(keys[-1])}")
                    file.write(encode(keys[-1][-1]) + BINARY + encode("FM", len(piece), len(scorer.place)))
                    for block in blocks(len(piece), BLOCK):
                        file.write(scorer(piece[block]).data)

        with workspace(self.graph / "HCLG.fst") as folder:
            (folder / "model").write_bytes(self.transitions.encoded)
            results = [folder / "words", folder / "alignments"]
            files = [folder / "model", folder / "HCLG.fst", "ark:-", *(f"ark:{path}" for path in results)]
            run(["decode-faster-mapped", *self.search.options(), *files], feed=feed)
            words, alignments = (dict(stream([path], read_integers)) for path in results)
        return [
            Decoded(
                [self.words[label] for key in pieces for label in words[key]],
                np.concatenate([alignments[key] for key in pieces]),
            )
            if all(key in words for key in pieces)
            else None
            for pieces in keys
        ]

    def _pieces(self, scorer: StateScorer, frames: np.ndarray) -> Iterator[np.ndarray]:
        while len(frames) > PIECE + CUT_REGION:
            scores = scorer(frames[PIECE - CUT_REGION : PIECE])
            silence = scores[:, self.silent_pdfs].max(axis=1) - scores.max(axis=1)
            quietest = np.convolve(silence, np.hanning(CUT_WIDTH), "valid").argmax()
            cut = PIECE - CUT_REGION + quietest + CUT_WIDTH // 2
            yield frames[:cut]
            frames = frames[cut:]
        yield frames
