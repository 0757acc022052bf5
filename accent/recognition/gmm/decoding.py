"""Kaldi's search on scores that are made here: for the best path, or for a lattice that many models share."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.files import read_json
from accent.kaldi.archives import read_integers, stream
from accent.kaldi.lattice import Lattice
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace
from accent.recognition.gmm.states import BLOCK, Reached, StateScorer, block_edges, turns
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
    lattice_beam: float | None = None  # without one, every model searches for itself

    def options(self) -> list[str]:
        return [
            f"--acoustic-scale={1 / self.lm_weight}",
            f"--beam={self.beam}",
            f"--max-active={self.max_active}",
        ]


class Paths(NamedTuple):
    """The lattice of one piece of an utterance."""

    lattice: Lattice
    reached: Reached
    pairs: np.ndarray  # (arcs,) which of those scores each arc, or -1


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
            results = [folder / "words", folder / "alignments"]
            files = [*self._inputs(folder), *(f"ark:{path}" for path in results)]
            run(["decode-faster-mapped", *self.search.options(), *files], feed=feed)
            words, alignments = (dict(stream([path], read_integers)) for path in results)
        return [
            self._decoded([words[key] for key in pieces], [alignments[key] for key in pieces])
            if all(key in words for key in pieces)
            else None
            for pieces in keys
        ]

    def lattices(self, requests: Sequence[tuple[StateScorer, np.ndarray]]) -> list[list[Lattice]]:
        """For each request, the lattices of its pieces. None at all is a failed search."""
        if not requests:
            return []
        pieces = [self.pieces(*request) for request in requests]

        def feed(file: IO[bytes]) -> None:
            for number, (scorer, frames) in enumerate(requests):
                for start, end in pieces[number]:
                    self._write_scores(file, f"{number}-{start}", [scorer], frames, start, end)

        options = [f"--lattice-beam={self.search.lattice_beam}", "--determinize-lattice=false"]
        options += ["--allow-partial=true", "--min-active=20", *self.search.options()]
        options += ["--beam-delta=0.05"]  # fewer paths are made only for `max_active` to drop them
        with workspace(self.graph / "HCLG.fst") as folder:
            files = [[folder / f"{number}-{start}" for start, _ in own] for number, own in enumerate(pieces)]
            (folder / "scp").write_text("".join(f"{it.name} {it}\n" for own in files for it in own))
            run(["latgen-faster-mapped", *options, *self._inputs(folder), f"scp:{folder / 'scp'}"], feed=feed)
            return [list(map(Lattice.load, own)) if all(map(Path.exists, own)) else [] for own in files]

    def paths(self, lattices: Sequence[Lattice], frames: np.ndarray) -> list[Paths]:
        """An utterance's lattices, made ready to be scored under many models."""
        found, start, states = [], 0, len(self.model.sizes)
        for lattice in lattices:
            scoring = np.flatnonzero(lattice.ids)
            cells = lattice.frames()[scoring] * states + self.model.transitions.pdf[lattice.ids[scoring]]
            pairs = np.full(len(lattice.ids), -1, np.int32)
            cells, pairs[scoring] = np.unique(cells, return_inverse=True)
            times = start + cells // states
            found.append(Paths(lattice, Reached(self.model, frames, times, cells % states), pairs))
            start = int(times[-1]) + 1
        return found

    def rescore(self, scorers: Scorers, *searches: Sequence[Paths]) -> Decoded | None:
        """The best path under these models in the lattices of one or more searches of an utterance."""

        def cheapest(pieces: Sequence[Paths]) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
            for lattice, reached, pairs in pieces:
                cost, arcs = lattice.cheapest(np.r_[reached(scorers) / -self.search.lm_weight, 0][pairs])
                words, ids = lattice.words[arcs], lattice.ids[arcs]
                yield cost, words[words > 0], ids[ids > 0]

        if not (found := [list(zip(*cheapest(pieces), strict=True)) for pieces in searches if pieces]):
            return None
        return self._decoded(*min(found, key=lambda path: sum(path[0]))[1:])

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

    def _inputs(self, folder: Path) -> list[object]:
        (folder / "model").write_bytes(self.model.transitions.encoded)
        return [folder / "model", folder / "HCLG.fst", "ark:-"]

    def _write_scores(
        self, file: IO[bytes], key: str, scorers: Scorers, frames: np.ndarray, start: int, end: int
    ) -> None:
        file.write(encode(key) + BINARY + encode("FM", end - start, len(self.model.sizes)))
        turn = turns(len(frames), len(scorers))
        for low, high in itertools.pairwise(block_edges(start, end, BLOCK)):
            file.write(scorers[turn[low]](frames[low:high]).data)

    def _decoded(self, words: Sequence[np.ndarray], alignments: Sequence[np.ndarray]) -> Decoded:
        return Decoded(
            " ".join(self.words[label] for own in words for label in own), np.concatenate(alignments)
        )
