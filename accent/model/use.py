"""Identify accents and recognise words with a saved model."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from accent.corpus.audio import BadAudio, NoSound, read_recording
from accent.corpus.table import Speech
from accent.errors import AccentError
from accent.identification.fusion.model import WITH_TEXT, Fusions
from accent.identification.identifier import Identifier
from accent.identification.scores import FUSED, given
from accent.model.folder import verify
from accent.model.recordings import find, speech_seconds
from accent.parallel import ordered_map
from accent.plugins import resolve
from accent.recognition import recogniser as recognisers
from accent.recognition.recogniser import Recogniser, Transcriber
from accent.recognition.subtitles import Segment, text_of

BATCH_SECONDS = 3600
WORD_SECONDS = 0.1  # less speech than this is not transcribed
Place = str | os.PathLike[str]


@dataclass
class Answer:
    path: Path
    accent: str | None = None  # None when there is no answer
    probability: float | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    text: str | None = None  # what `transcribe` heard
    note: str = ""  # why there is no answer, or why a transcript was not used
    failed: bool = False  # the file could not be read
    segments: list[Segment] = field(
        default_factory=list
    )  # the text with its times, if the recogniser has them


class _Heard(NamedTuple):
    answer: Answer
    identified: Speech | None = None  # if it can be given an accent
    spoken: Speech | None = None  # if it may hold a word
    offset: float = 0  # where that starts in the file


class Model:
    """A folder that the target `model` wrote. Opening it checks every file."""

    def __init__(self, folder: Place, threads: int | None = None) -> None:
        self.folder, self.threads = Path(folder).absolute(), threads or os.cpu_count() or 1
        self.contents = verify(self.folder, self.threads)
        fusion = Fusions.load(self.folder / "fusion")
        families = {member: self.folder / member for one in fusion.fusions.values() for member in one.members}
        self.accents = fusion.accents
        self.identifier = Identifier(families, fusion, self.contents.piece_length, self.threads)
        self.transcribers: dict[str, Transcriber] = {}

    def _recogniser(self, named: str | None) -> tuple[Recogniser, Transcriber]:
        if not (known := self.contents.recognisers):
            raise AccentError(
                f"The model {self.folder} has no recogniser. Train one with `asr:` in the config."
            )
        if (name := named or known[0]) not in known:
            raise AccentError(f'The model has no recogniser "{name}". It has: {", ".join(known)}.')
        record = recognisers.recogniser(name)
        if name not in self.transcribers:
            self.transcribers[name] = resolve(record.load)(self.folder / (record.part or name))
        return record, self.transcribers[name]

    def predict(self, *audio: Place, transcripts: Mapping[Any, str] | None = None) -> list[Answer]:
        """An answer for each file, and for each audio file in a folder. `transcripts` maps paths to texts."""
        return list(self.answers(find(audio), transcripts or {}))

    def transcribe(self, *audio: Place, recogniser: str | None = None) -> list[Answer]:
        """As `predict`, with the words that the named recogniser hears, or else the model's better one."""
        return list(self.answers(find(audio), {}, True, recogniser))

    def answers(
        self,
        paths: Sequence[Path],
        transcripts: Mapping[Any, str],
        transcribe: bool = False,
        recogniser: str | None = None,
        timed: bool = False,
    ) -> Iterator[Answer]:
        """Answers in order, as they come, with about an hour of audio in memory at a time."""
        record, transcriber = self._recogniser(recogniser) if transcribe else (None, None)
        if timed and not (record and record.timed):
            raise AccentError("Subtitles need the neural recogniser. Train with `asr: {neural: {}}`.")
        rate = max(record.rate, self.contents.rate) if record else 0
        texts = {Path(path).resolve(): text for path, text in transcripts.items()}
        heard = ordered_map(
            lambda path: self._hear(path, texts.get(path.resolve(), ""), rate), paths, self.threads
        )
        for batch in self._batches(heard):
            with threadpool_limits(1):
                if usable := [(one.answer, one.identified) for one in batch if one.identified]:
                    self._answer(usable)
                if record and (spoken := [one for one in batch if one.spoken]):
                    self._words(spoken, transcriber, record.timed)
            yield from (one.answer for one in batch)

    def _hear(self, path: Path, text: str, recogniser_rate: int) -> _Heard:
        rate, least = self.contents.rate, self.contents.least_seconds
        try:
            recording = own = read_recording(path, rate)
            speech = spoken = Speech(recording.speech(), rate, text)
            if recogniser_rate > rate:
                own = read_recording(path, recogniser_rate)
                spoken = Speech(own.speech(), recogniser_rate)
        except BadAudio as reason:
            return _Heard(Answer(path, note=str(reason), failed=not isinstance(reason, NoSound)))
        note, seconds = "", speech_seconds(speech.samples, rate)
        if seconds < least:
            note = f"too little speech: {seconds:.1f} s, where {least:.1f} s is the least"
        elif recording.source_rate < rate:  # the model has never met speech without the top of its band
            note = f"recorded at {recording.source_rate} Hz, below the model's {rate}"
        return _Heard(
            Answer(path, note=note),
            None if note else speech,
            spoken if seconds >= WORD_SECONDS or not note else None,
            own.offset,
        )

    @staticmethod
    def _batches(heard: Iterable[_Heard]) -> Iterator[list[_Heard]]:
        batch, seconds = [], 0.0
        for one in heard:
            batch.append(one)
            seconds += len(one.spoken.samples) / one.spoken.rate if one.spoken else 0
            if seconds >= BATCH_SECONDS:
                yield batch
                batch, seconds = [], 0.0
        yield batch

    def _words(self, heard: Sequence[_Heard], transcriber: Any, timed: bool) -> None:
        even = 1 / len(self.accents)
        accents = np.array([[one.answer.probabilities.get(it, even) for it in self.accents] for one in heard])
        hear = transcriber.segments if timed else transcriber.transcribe
        for one, found in zip(heard, hear([one.spoken for one in heard], accents, self.threads), strict=True):
            one.answer.text = text_of(found) if timed else found or ""
            one.answer.segments = [it.later(one.offset) for it in found] if timed else []

    def _answer(self, usable: Sequence[tuple[Answer, Speech]]) -> None:
        speech = [one for _, one in usable]
        scores = self.identifier.scores(speech)
        fused = scores[WITH_TEXT if WITH_TEXT in scores else FUSED]
        needing_text = [name for name, record in self.identifier.families.items() if record.needs_text]
        for row, (answer, one) in enumerate(usable):
            if one.text and not (needing_text and all(given(scores[name][row]) for name in needing_text)):
                cut = self.contents.piece_length.parts(len(one.samples) / one.rate) > 1
                cause = "the recording is too long" if cut else "it would not align"
                answer.note = f"transcript not used: {cause if needing_text else 'no family needs one'}"
            if given(fused[row]):
                answer.probabilities = dict(zip(self.accents, np.exp(fused[row]).tolist(), strict=True))
                answer.accent = self.accents[fused[row].argmax()]
                answer.probability = answer.probabilities[answer.accent]
            elif FUSED not in scores and self.identifier.fusions.learnt(WITH_TEXT):
                answer.note = answer.note or "this model needs a transcript"
            else:
                answer.note = "the model learnt nothing that tells its accents apart"
