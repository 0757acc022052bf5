"""Kaldi's search on scores that are made here."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.files import read_json
from accent.kaldi.acoustic import mapping
from accent.kaldi.archives import read_integers, stream
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.recognition.gmm.pauses import Pauses
from accent.recognition.gmm.states import Scorers, columns, in_turns
from accent.recognition.recogniser import Decoded

PIECE = 6000  # frames searched at a time, which bounds the memory that a long recording takes
# A piece ends in its last frames, amid the stretch that is most like silence.
CUT_REGION, CUT_WIDTH = 1500, 21
LEAST_ACTIVE = 50  # paths, however narrow the search


@dataclass(frozen=True)
class Search:
    lm_weight: float
    beam: float
    max_active: int
    skip_pauses: bool = False  # the default is format 1's

    def options(self, breadth: float = 1.0) -> list[str]:
        """`breadth` is a share of the paths, whose number grows steeply with the beam."""
        return [
            f"--acoustic-scale={1 / self.lm_weight}",
            f"--beam={self.beam * breadth**0.25}",
            f"--max-active={max(round(self.max_active * breadth), LEAST_ACTIVE)}",
        ]


class Thinned(NamedTuple):
    frames: np.ndarray
    kept: np.ndarray  # (frames,) those that are searched. Each also stands for those up to the next
    pieces: list[tuple[int, int]]  # the first frame and the end of each


class Decoder:
    """Searches one graph with the baseline or any model adapted from it."""

    def __init__(self, graph: Path, baseline: Baseline, search: Search) -> None:
        self.graph, self.model, self.search, self.pauses = graph, baseline.model, search, Pauses(baseline)
        self.words = ["", *read_json(graph / "words.json")]

    def thin(self, frames: np.ndarray) -> Thinned:
        """An utterance as `decode` takes it, with any model."""
        kept = self.pauses.kept(frames) if self.search.skip_pauses else np.ones(len(frames), bool)
        return Thinned(frames, kept, self._pieces(frames))

    def decode(
        self, requests: Iterable[tuple[Scorers, Thinned]], breadth: float = 1.0
    ) -> list[Decoded | None]:
        """The best path for each request's utterance, or None.

        The graph is read once and requests are taken one at a time, so hand over a long generator.
        """
        pending = iter(requests)
        if not (first := list(itertools.islice(pending, 1))):
            return []
        sent: list[dict[str, np.ndarray]] = []  # by each piece's key, the frames that each step stands for

        def feed(file: IO[bytes]) -> None:
            for scorers, (frames, kept, pieces) in itertools.chain(first, pending):
                sent.append({})
                for start, end in pieces:
                    key = f"{len(sent)}-{start}"
                    steps = np.union1d(start, start + np.flatnonzero(kept[start:end]))
                    sent[-1][key] = np.diff(steps, append=end)
                    file.write(encode(key) + BINARY + encode("FM", len(steps), len(self.model.sizes)))
                    file.writelines(it.data for it in in_turns(scorers, frames, steps, sent[-1][key]))

        with workspace(self.graph / "HCLG.fst") as folder:
            (folder / "model").write_text(mapping(columns(self.model)[self.model.transitions.pdf[1:]]))
            results = [folder / "words", folder / "alignments"]
            files = [folder / "model", folder / "HCLG.fst", "ark:-", *(f"ark:{path}" for path in results)]
            run(["decode-faster-mapped", *self.search.options(breadth), *files], feed=feed)
            words, alignments = (dict(stream([path], read_integers)) for path in results)
        return [
            Decoded(
                " ".join(self.words[label] for key in pieces for label in words[key]),
                np.concatenate([np.repeat(alignments[key], lengths) for key, lengths in pieces.items()]),
            )
            if all(key in words for key in pieces)
            else None
            for pieces in sent
        ]

    def _pieces(self, frames: np.ndarray) -> list[tuple[int, int]]:
        cuts = [0]
        while len(frames) - cuts[-1] > PIECE + CUT_REGION:
            start = cuts[-1] + PIECE - CUT_REGION
            silence = self.pauses.likeness(frames[start : start + CUT_REGION])
            quietest = np.convolve(silence, np.hanning(CUT_WIDTH), "valid").argmax()
            cuts.append(start + int(quietest) + CUT_WIDTH // 2)
        return list(itertools.pairwise([*cuts, len(frames)]))
