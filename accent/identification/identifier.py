"""Families and their fusion, loaded, on recordings: the one way from raw speech to an accent."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from accent.corpus.cuts import PieceLength
from accent.corpus.table import Speech
from accent.identification.families import family
from accent.identification.fusion.model import Fusions
from accent.identification.scores import Systems
from accent.plugins import resolve


class Identifier:
    def __init__(
        self, folders: Mapping[str, Path], fusions: Fusions, length: PieceLength, threads: int = 1
    ) -> None:
        self.length, self.threads, self.fusions = length, threads, fusions
        self.families = {name: family(name) for name in folders}
        self.classifier = cache(lambda name: resolve(self.families[name].load)(folders[name]))

    def scores(self, speech: Sequence[Speech]) -> Systems:
        """Of the fused systems and the families. A long recording gets the mean of its pieces' scores."""
        recordings, found = [self.length.pieces(one) for one in speech], {}
        for name, record in self.families.items():
            used = [[piece for piece in own if piece.text or not record.needs_text] for own in recordings]
            counts, sums = np.array(list(map(len, used))), np.zeros((len(speech), len(self.fusions.accents)))
            if pieces := [piece for own in used for piece in own]:
                owners = np.repeat(np.arange(len(used)), counts)
                np.add.at(sums, owners, self.classifier(name).score(pieces, self.threads))
            found[name] = sums / np.where(counts, counts, np.nan)[:, None]
        return self.fusions.apply(found) | found
