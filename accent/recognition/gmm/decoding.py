"""Kaldi's search on scores that are made here."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.files import read_json
from accent.kaldi.archives import read_integers, stream
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.recognition.gmm.states import StateScorer, turn_edges, turns
from accent.recognition.recogniser import Decoded

PIECE = 6000  # frames searched at a time, which bounds the memory that a long recording takes
# A piece ends in its last frames, amid the stretch that is most like silence.
CUT_REGION, CUT_WIDTH = 1500, 21

Scorers = Sequence[StateScorer]  # one, or several that take turns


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


class Decoder:
    """Searches one graph with the baseline or any model adapted from it."""

    def __init__(self, graph: Path, baseline: Baseline, search: Search) -> None:
        self.graph, self.model, self.search = graph, baseline.model, search
        transitions = self.model.transitions
        self.silent_pdfs = np.unique(transitions.pdf[np.isin(transitions.phone, baseline.phones.silences)])
        self.words = ["", *read_json(graph / "words.json")]

    def decode(self, requests: Iterable[tuple[Scorers, np.ndarray]]) -> list[Decoded | None]:
        """The best path for each request's frames, or None.

        The graph is read once and requests are taken one at a time, so hand over a long generator.
        """
        pending = iter(requests)
        if not (first := list(itertools.islice(pending, 1))):
            return []
        keys: list[list[str]] = []

        def feed(file: IO[bytes]) -> None:
            for scorers, frames in itertools.chain(first, pending):
                keys.append([])
                for start, end in self.pieces(scorers[0], frames):
                    keys[-1].append(f"{len(keys)}-{start}")
                    self._write_scores(file, keys[-1][-1], scorers, frames, start, end)

        with workspace(self.graph / "HCLG.fst") as folder:
            (folder / "model").write_bytes(self.model.transitions.encoded)
            results = [folder / "words", folder / "alignments"]
            files = [folder / "model", folder / "HCLG.fst", "ark:-", *(f"ark:{path}" for path in results)]
            run(["decode-faster-mapped", *self.search.options(), *files], feed=feed)
            words, alignments = (dict(stream([path], read_integers)) for path in results)
        return [
            self._decoded([words[key] for key in pieces], [alignments[key] for key in pieces])
            if all(key in words for key in pieces)
            else None
            for pieces in keys
        ]

    def pieces(self, scorer: StateScorer, frames: np.ndarray) -> list[tuple[int, int]]:
        """The first frame and the end of each."""
        cuts = [0]
        while len(frames) - cuts[-1] > PIECE + CUT_REGION:
            start = cuts[-1] + PIECE - CUT_REGION
            scores = scorer(frames[start : start + CUT_REGION])
            silence = scores[:, self.silent_pdfs].max(axis=1) - scores.max(axis=1)
            quietest = np.convolve(silence, np.hanning(CUT_WIDTH), "valid").argmax()
            cuts.append(start + int(quietest) + CUT_WIDTH // 2)
        return list(itertools.pairwise([*cuts, len(frames)]))

    def _write_scores(
        self, file: IO[bytes], key: str, scorers: Scorers, frames: np.ndarray, start: int, end: int
    ) -> None:
        file.write(encode(key) + BINARY + encode("FM", end - start, len(self.model.sizes)))
        turn = turns(len(frames), len(scorers))
        for low, high in itertools.pairwise(turn_edges(start, end)):
            file.write(scorers[turn[low]](frames[low:high]).data)

    def _decoded(self, words: Sequence[np.ndarray], alignments: Sequence[np.ndarray]) -> Decoded:
        return Decoded(
            " ".join(self.words[label] for own in words for label in own), np.concatenate(alignments)
        )
