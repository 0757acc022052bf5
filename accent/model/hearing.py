"""From files to the speech that a saved model is given, or the reason why it is given none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.corpus.audio import BadAudio, NoSound, read_recording
from accent.corpus.detector import Detector
from accent.corpus.spans import seconds_of
from accent.corpus.table import Speech
from accent.model.folder import Contents
from accent.model.recordings import speech_seconds
from accent.recognition.subtitles import Segment

WORD_SECONDS = 0.1  # less speech than this is not transcribed


@dataclass
class Answer:
    path: Path
    accent: str | None = None  # None when there is no answer
    probability: float | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    text: str | None = None  # what `transcribe` heard
    note: str = ""  # why there is no answer, or why a transcript was not used
    failed: bool = False  # the file could not be read
    segments: list[Segment] = field(default_factory=list)  # the timed text, if the recogniser has times
    familiarity: float | None = None  # from 0 to 1: the share of known accents' speech that fits them worse

    def add_note(self, note: str) -> None:
        self.note = "; ".join(filter(None, [note, self.note]))


class Heard(NamedTuple):
    answer: Answer
    identified: Speech | None = None  # if it can be given an accent
    spoken: Speech | None = None  # if it may hold a word
    offset: float = 0  # where that starts in the file
    narrow: bool = False  # it lacks the top of the model's band, which the model has never met


@dataclass(frozen=True)
class Listener:
    contents: Contents
    detector: Detector | None  # a format-1 model has none

    def _measured(self, samples: np.ndarray, text: str) -> tuple[Speech, float]:
        rate = self.contents.rate
        spans = self.detector.spans(samples, rate) if self.detector else None
        return Speech(samples, rate, text, spans), speech_seconds(
            samples, rate
        ) if spans is None else seconds_of(spans)

    def _shortfall(self, seconds: float) -> str:
        least = self.contents.least_seconds
        if self.detector and not seconds:
            return "no speech was found"
        return f"too little speech: {int(10 * seconds) / 10} s, where {least:.1f} s is the least" * (
            seconds < least
        )

    def hear(self, path: Path, text: str = "", recogniser_rate: int = 0) -> Heard:
        rate = self.contents.rate
        try:
            recording = own = read_recording(path, rate)
            speech, seconds = self._measured(recording.speech(), text)
            spoken = speech
            if recogniser_rate > rate and seconds:
                own = read_recording(path, recogniser_rate)
                spoken = Speech(own.speech(), recogniser_rate, spans=speech.spans)
        except BadAudio as reason:
            return Heard(Answer(path, note=str(reason), failed=not isinstance(reason, NoSound)))
        note = self._shortfall(seconds)
        if narrow := recording.source_rate < rate:
            note = f"recorded at {recording.source_rate} Hz, below the model's {rate}"
        return Heard(
            Answer(path, note=note),
            None if note else speech,
            spoken if seconds >= WORD_SECONDS else None,
            own.offset,
            narrow,
        )

    def pooled(self, path: Path, files: Sequence[Heard]) -> Heard:
        """One speaker's files as one recording, which is how a run joins short rows."""
        used = [one.spoken for one in files if one.spoken and not one.narrow]
        unused = [one.answer for one in files if one.narrow or not one.spoken]
        notes = [f"{it.path} was left out: {it.note}" for it in unused]
        answer = Answer(path, note="; ".join(notes), failed=any(it.failed for it in unused))
        if not used:
            return Heard(answer)
        texts = [one.text for one in used]
        speech, seconds = self._measured(
            np.concatenate([one.samples for one in used]), " ".join(texts) * all(texts)
        )
        if shortfall := self._shortfall(seconds):
            answer.add_note(shortfall)
        return Heard(answer, None if shortfall else speech)
