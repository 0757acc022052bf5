"""The recogniser of a saved model: `best`, on raw speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.asr.baseline import Baseline
from accent.asr.decoding import Decoder, Search
from accent.corpus.table import Speech
from accent.files import read_json
from accent.parallel import ordered_map
from accent.selection.best import Best
from accent.selection.session import Session


@dataclass(frozen=True)
class Recogniser:
    best: Best
    decoder: Decoder

    def transcribe(
        self, speech: Sequence[Speech], accent_probabilities: np.ndarray, threads: int = 1
    ) -> list[str]:
        """The words of each recording, adapted to on its own. The probabilities are (speech, accents)."""

        def words(number: int) -> str:
            session = Session(self.decoder, {"speech": self.best.baseline.features([speech[number]])[0]})
            (recipe,) = self.best.recognise(session, [(["speech"], accent_probabilities[number])])
            session.decode([(recipe, ["speech"])])
            return " ".join(session.words(recipe, "speech") or [])

        return list(ordered_map(words, range(len(speech)), threads))


def load(folder: Path) -> Recogniser:
    baseline = Baseline(folder / "baseline")
    decoder = Decoder(folder / "graph", baseline, Search(**read_json(folder / "search.json")))
    return Recogniser(Best.load(folder / "best", baseline), decoder)
