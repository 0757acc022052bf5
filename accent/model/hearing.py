"""From files to the speech that a saved model is given, or the reason why it is given none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.corpus.audio import BadAudio, NoSound, Recording, decode_parts
from accent.corpus.detector import Detector
from accent.corpus.places import bytes_at
from accent.corpus.spans import seconds_of
from accent.corpus.table import Speech
from accent.model import format_1
from accent.model.folder import Contents
from accent.recognition.subtitles import Segment

WORD_SECONDS = 0.1  # less speech than this is not transcribed
PART_SECONDS = 240  # of a long recording that are heard at a time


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
    seconds: float = 0  # of speech
    continues: bool = False  # whether the next is a further part of the same recording


@dataclass(frozen=True)
class Listener:
    contents: Contents
    detector: Detector | None  # a format-1 model has none

    def _measured(self, samples: np.ndarray, text: str) -> tuple[Speech, float]:
        rate = self.contents.rate
        spans = self.detector.spans(samples, rate) if self.detector else None
        seconds = format_1.speech_seconds(samples, rate) if spans is None else seconds_of(spans)
        return Speech(samples, rate, text, spans), seconds

    def _shortfall(self, seconds: float) -> str:
        least = self.contents.least_seconds
        if self.detector and not seconds:
            return "no speech was found"
        return f"too little speech: {int(10 * seconds) / 10} s, where {least:.1f} s is the least" * (
            seconds < least
        )

    @property
    def _part_seconds(self) -> float:
        """Every part of a recording that has several is long enough to be cut into pieces."""
        return max(PART_SECONDS, 2 * self.contents.piece_length.over)

    def hear(self, path: Path, text: str = "", recogniser_rate: int = 0) -> Iterator[Heard]:
        """A long file comes in several parts."""
        rates = sorted({self.contents.rate, max(self.contents.rate, recogniser_rate)})
        try:
            with bytes_at(str(path)) as data:
                for recordings in decode_parts(data, rates, self._part_seconds):
                    yield self._part(path, text, recordings[0], recordings[-1])
        except BadAudio as reason:
            yield Heard(Answer(path, note=str(reason), failed=True))

    def _part(self, path: Path, text: str, recording: Recording, widest: Recording) -> Heard:
        try:
            samples, offset = recording.placed(0, 0, 0)
            speech, seconds = self._measured(samples, text)
            spoken = speech
            if widest is not recording and seconds:
                spoken = Speech(widest.speech(), widest.rate, spans=speech.spans)
        except NoSound as reason:
            return Heard(Answer(path, note=str(reason)), continues=recording.continues)
        note = self._shortfall(seconds)
        if narrow := recording.source_rate < recording.rate:
            note = f"recorded at {recording.source_rate} Hz, below the model's {recording.rate}"
        worded = spoken if seconds >= WORD_SECONDS else None
        return Heard(
            Answer(path, note=note),
            None if note else speech,
            worded,
            offset,
            narrow,
            seconds,
            recording.continues,
        )

    def pooled(self, whole: Answer, parts: Iterable[Heard]) -> Iterator[Heard]:
        """One speaker's files, joined as a run joins short rows. `whole` is told of those left out."""
        used, counted = list[Speech](), set[Path]()

        def part(continues: bool) -> Heard:
            texts = [one.text for one in used]
            speech, seconds = self._measured(
                np.concatenate([one.samples for one in used]), " ".join(texts) * all(texts)
            )
            answer = Answer(whole.path, note=self._shortfall(seconds))
            return Heard(answer, None if answer.note else speech, seconds=seconds, continues=continues)

        for one in parts:
            path = one.answer.path
            if one.spoken and not one.narrow:
                if sum(len(it.samples) for it in used) > self._part_seconds * self.contents.rate:
                    yield part(True)
                    used.clear()
                used.append(one.spoken)
                counted.add(path)
            elif one.answer.failed or not (one.continues or path in counted):
                note = f"{path} was {'used in part' if path in counted else 'left out'}: {one.answer.note}"
                whole.note = "; ".join(filter(None, [whole.note, note]))
                whole.failed |= one.answer.failed
        yield part(False) if used else Heard(Answer(whole.path))
