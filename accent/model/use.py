"""Identify accents and recognise words with a saved model."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from accent.corpus.audio import BadAudio, NoSound, read_recording
from accent.corpus.table import Speech
from accent.errors import AccentError
from accent.identification.fusion.model import FUSED, WITH_TEXT, Fusions, probabilities_of
from accent.identification.identifier import Identifier
from accent.identification.scores import given
from accent.model.folder import verify
from accent.model.recordings import find, speech_seconds
from accent.parallel import ordered_map
from accent.plugins import resolve
from accent.recognition.recogniser import Transcriber, recogniser

BATCH_SECONDS = 3600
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


class Model:
    """A folder that the target `model` wrote. Opening it checks every file."""

    def __init__(self, folder: Place, threads: int | None = None) -> None:
        self.folder, self.threads = Path(folder).absolute(), threads or os.cpu_count() or 1
        self.contents = verify(self.folder, self.threads)
        fusion = Fusions.load(self.folder / "fusion")
        families = {member: self.folder / member for one in fusion.fusions.values() for member in one.members}
        self.accents = fusion.accents
        self.identifier = Identifier(families, fusion, self.contents.piece_length, self.threads)

    @cached_property
    def transcriber(self) -> Transcriber:
        if not self.contents.recognisers:
            raise AccentError(
                f"The model {self.folder} has no recogniser. Train one with `asr:` in the config."
            )
        record = recogniser(name := self.contents.recognisers[0])
        return resolve(record.load)(self.folder / (record.part or name))

    def predict(self, *audio: Place, transcripts: Mapping[Any, str] | None = None) -> list[Answer]:
        """An answer for each file, and for each audio file in a folder. `transcripts` maps paths to texts."""
        return list(self.answers(find(audio), transcripts or {}))

    def transcribe(self, *audio: Place) -> list[Answer]:
        """As `predict`, with the words that the adapted recogniser hears."""
        return list(self.answers(find(audio), {}, transcribe=True))

    def answers(
        self, paths: Sequence[Path], transcripts: Mapping[Any, str], transcribe: bool = False
    ) -> Iterator[Answer]:
        """Answers in order, as they come, with about an hour of audio in memory at a time."""
        transcriber = self.transcriber if transcribe else None
        texts = {Path(path).resolve(): text for path, text in transcripts.items()}
        heard = ordered_map(lambda path: self._hear(path, texts.get(path.resolve(), "")), paths, self.threads)
        for batch in self._batches(heard):
            if usable := [(answer, speech) for answer, speech in batch if speech]:
                with threadpool_limits(1):
                    self._answer(usable, transcriber)
            yield from (answer for answer, _ in batch)

    def _hear(self, path: Path, text: str) -> tuple[Answer, Speech | None]:
        rate, least = self.contents.rate, self.contents.least_seconds
        try:
            recording = read_recording(path, rate)
            samples = recording.speech()
        except BadAudio as reason:
            return Answer(path, note=str(reason), failed=not isinstance(reason, NoSound)), None
        if (seconds := speech_seconds(samples, rate)) < least:
            return Answer(
                path, note=f"too little speech: {seconds:.1f} s, where {least:.1f} s is the least"
            ), None
        # The model has never met speech that lacks the upper half of its band.
        if recording.source_rate < rate:
            note = f"recorded at {recording.source_rate} Hz, below the model's {rate}"
            return Answer(path, note=note), None
        return Answer(path), Speech(samples, rate, text)

    @staticmethod
    def _batches(
        heard: Iterable[tuple[Answer, Speech | None]],
    ) -> Iterator[list[tuple[Answer, Speech | None]]]:
        batch, seconds = [], 0.0
        for answer, speech in heard:
            batch.append((answer, speech))
            seconds += len(speech.samples) / speech.rate if speech else 0
            if seconds >= BATCH_SECONDS:
                yield batch
                batch, seconds = [], 0.0
        yield batch

    def _answer(self, usable: Sequence[tuple[Answer, Speech]], transcriber: Transcriber | None) -> None:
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
        if transcriber:
            texts = transcriber.transcribe(speech, probabilities_of(fused), self.threads)
            for (answer, _), text in zip(usable, texts, strict=True):
                answer.text = text or ""
