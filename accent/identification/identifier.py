"""Families and their fusion, loaded, on recordings: the one way from raw speech to an accent."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from accent.corpus.cuts import PieceLength
from accent.corpus.detector import Detector
from accent.corpus.spans import seconds_of
from accent.corpus.table import Speech
from accent.identification.familiarity import Familiarity
from accent.identification.families import family
from accent.identification.fusion.model import Fusions
from accent.identification.scores import Systems
from accent.parallel import blocks, ordered_map
from accent.plugins import resolve

BLOCK = 512  # pieces whose observations are held at a time


class Identified(NamedTuple):
    scores: Systems  # of the fused systems and the families
    familiarity: np.ndarray  # (recordings,), NaN if the model cannot tell


class _Pieces(NamedTuple):
    speech: list[Speech]
    owners: np.ndarray  # the number of each one's recording
    seconds: np.ndarray  # of speech in each

    def means(self, values: np.ndarray, used: np.ndarray, count: int) -> np.ndarray:
        """(recordings, columns), from a row for each piece that is `used`. NaN for a recording with none."""
        sums, weights = np.zeros((count, values.shape[1])), self.seconds[used] + 1e-6
        np.add.at(sums, self.owners[used], values * weights[:, None])
        totals = np.bincount(self.owners[used], weights, count)
        return sums / np.where(totals, totals, np.nan)[:, None]


class Identifier:
    """A long recording is cut, and gets the mean over its pieces. A format-1 model has no `detector`."""

    def __init__(
        self,
        folders: Mapping[str, Path],
        fusions: Fusions,
        length: PieceLength,
        detector: Detector | None,
        threads: int = 1,
    ) -> None:
        self.length, self.threads, self.fusions, self.detector = length, threads, fusions, detector
        self.families = {name: family(name) for name in folders}
        self.classifier = cache(lambda name: resolve(self.families[name].load)(folders[name]))
        self.familiarity = Familiarity.load(folders[fusions.familiar]) if fusions.familiar else None

    def _pieces(self, speech: Sequence[Speech]) -> _Pieces:
        def pieces(one: Speech) -> list[Speech]:
            cut = self.length.pieces(one)
            if not self.detector or cut[0].spans is not None:
                return cut
            found = [(it, self.detector.spans(it.samples, it.rate)) for it in cut]
            return [it._replace(spans=spans) for it, spans in [it for it in found if len(it[1])] or found]

        own = list(ordered_map(pieces, speech, self.threads))
        flat = [piece for cut in own for piece in cut]
        seconds = [0 if it.spans is None else seconds_of(it.spans) for it in flat]
        return _Pieces(flat, np.repeat(np.arange(len(own)), list(map(len, own))), np.array(seconds))

    def _observed(self, name: str, speech: Sequence[Speech]) -> Iterator[Sequence[Any]]:
        return (
            self.classifier(name).observe(speech[block], self.threads) for block in blocks(len(speech), BLOCK)
        )

    def identify(self, speech: Sequence[Speech]) -> Identified:
        pieces, found, familiarity = self._pieces(speech), {}, np.full(len(speech), np.nan)
        for name, record in self.families.items():
            used = np.flatnonzero([bool(it.text) or not record.needs_text for it in pieces.speech])
            scores, vectors = [np.empty((0, len(self.fusions.accents)))], []
            for observed in self._observed(name, [pieces.speech[at] for at in used]):
                scores.append(next(iter(self.classifier(name).classify(observed).values())))
                vectors += [self.classifier(name).vectors(observed)] if name == self.fusions.familiar else []
            found[name] = pieces.means(np.concatenate(scores), used, len(speech))
            if vectors and self.familiarity:
                each = self.familiarity(np.concatenate(vectors), pieces.seconds[used])
                familiarity = pieces.means(each[:, None], used, len(speech))[:, 0]
        return Identified(
            self.fusions.apply(found, np.bincount(pieces.owners, pieces.seconds)) | found, familiarity
        )

    def vectors(self, speech: Sequence[Speech]) -> dict[str, np.ndarray]:
        """(recordings, dimensions) from each family that has vectors."""
        pieces, found = self._pieces(speech), {}
        for name in (name for name, record in self.families.items() if record.has_vectors):
            parts = [
                self.classifier(name).vectors(observed) for observed in self._observed(name, pieces.speech)
            ]
            found[name] = pieces.means(np.concatenate(parts), np.arange(len(pieces.speech)), len(speech))
        return found
