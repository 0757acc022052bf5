"""The saved neural recogniser: Whisper, and the adapters that `best` mixes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr

from accent.acoustic.extra import require_extra
from accent.corpus.table import Speech, Table
from accent.files import link, read_json, write_json
from accent.recognition.subtitles import Segment, text_of

INDEX = "recogniser.json"
LONGER = 1.25  # than nearly all of its training rows, a recording may be and still get the adapters


def fit(
    rows: Table,
    speech: object,
    accents: list[str],
    folder: Path,
    whisper: Path,
    best: Path,
    language: str,
    rate: int,
) -> None:
    for path in whisper.glob("[!.]*"):
        link(path, folder / path.name)
    link(best, folder / "best")
    lengths = rows["seconds"][rows["text"] != ""]
    longest = LONGER * float(np.quantile(lengths, 0.99)) if len(lengths) else 0.0
    index = {"language": language, "accents": accents, "rate": rate, "longest": longest}
    write_json(folder / INDEX, index | {"seconds": float(lengths.sum())})


class WhisperTranscriber:
    def __init__(self, folder: Path) -> None:
        require_extra("The neural recogniser")
        from accent.recognition.neural.best import Best
        from accent.recognition.neural.whisper import shared_whisper

        index, self.best = read_json(folder / INDEX), Best.load(folder / "best")
        self.whisper, self.accents, self.rate = (
            shared_whisper(folder, index["language"]),
            index["accents"],
            index["rate"],
        )
        self.longest = index["longest"]
        self.seconds = 0.0 if self.best.choice == "none" else index["seconds"]

    def segments(
        self, speech: Sequence[Speech], accents: np.ndarray, threads: int = 1
    ) -> list[list[Segment]]:
        mixes = [
            self.best.mix(dict(zip(self.accents, row, strict=True))) if self._familiar(one) else []
            for one, row in zip(speech, accents.tolist(), strict=True)
        ]
        heard = (self._as_trained(one) if mix else one for one, mix in zip(speech, mixes, strict=True))
        return self.whisper.transcribe(heard, mixes, threads)

    def transcribe(self, speech: Sequence[Speech], accents: np.ndarray, threads: int = 1) -> list[str]:
        return list(map(text_of, self.segments(speech, accents, threads)))

    def _familiar(self, speech: Speech) -> bool:
        """Adapters that have heard only short clips end a long one early."""
        return min(speech.seconds, self.whisper.constants.piece_seconds) <= self.longest

    def _as_trained(self, speech: Speech) -> Speech:
        """Adapters were checked only on the experiment's band. Whisper alone gains from a wider one."""
        if speech.rate <= self.rate:
            return speech
        return Speech(soxr.resample(speech.samples, speech.rate, self.rate), self.rate)
