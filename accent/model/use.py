"""Identify accents and recognise words with a saved model."""

import importlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from accent.corpus.audio import BadAudio, NoSound, read_recording
from accent.corpus.cuts import cut_at_pauses, piece_count
from accent.corpus.table import Speech
from accent.errors import AccentError
from accent.model.folder import verify
from accent.model.recordings import find, speech_seconds
from accent.parallel import ordered_map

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
        self._part = cache(self._load)
        self.accents: list[str] = self._part("fusion").accents

    def _load(self, part: str) -> Any:
        return importlib.import_module(f"accent.{part}.model").load(self.folder / part)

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
        if transcribe and "asr" not in self.contents.parts:
            raise AccentError(
                f"The model {self.folder} has no recogniser. Train one with `asr:` in the config."
            )
        texts = {Path(path).resolve(): text for path, text in transcripts.items()}
        heard = ordered_map(lambda path: self._hear(path, texts.get(path.resolve(), "")), paths, self.threads)
        for batch in self._batches(heard):
            with threadpool_limits(1):
                usable = [(answer, speech) for answer, speech in batch if speech]
                self._identify(usable)
                if transcribe:
                    self._recognise(
                        [(answer, speech) for answer, speech in usable if answer.accent is not None]
                    )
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

    def _pieces(self, speech: Speech) -> list[Speech]:
        """A long recording is cut as the training speech was, which leaves its transcript no place."""
        count = piece_count(len(speech.samples) / speech.rate, self.contents.chunk_seconds)
        if count == 1:
            return [speech]
        return [Speech(samples, speech.rate) for samples in cut_at_pauses(speech.samples, speech.rate, count)]

    def _scores(self, family: str, recordings: Sequence[list[Speech]]) -> np.ndarray:
        """(recordings, accents): the mean over each recording's pieces. Zeros where it has none."""
        scores = np.zeros((len(recordings), len(self.accents)))
        if pieces := [piece for own in recordings for piece in own]:
            counts = np.array([len(own) for own in recordings])
            owners = np.repeat(np.arange(len(recordings)), counts)
            np.add.at(scores, owners, self._part(family).score(pieces, self.threads) / counts[owners, None])
        return scores

    def _identify(self, usable: Sequence[tuple[Answer, Speech]]) -> None:
        fusions, recordings = self._part("fusion").fusions, [self._pieces(speech) for _, speech in usable]
        transcribed = [[piece for piece in own if piece.text] for own in recordings]
        scores = {
            family: self._scores(family, transcribed if family == "aligned" else recordings)
            for family in {member for fusion in fusions.values() for member in fusion.members}
        }
        fused = {name: np.exp(fusion.log_probabilities(scores)) for name, fusion in fusions.items()}
        for row, (answer, speech) in enumerate(usable):
            aligned = "aligned" in scores and np.ptp(scores["aligned"][row]) > 0
            if speech.text and not aligned:
                cause = "it would not align" if transcribed[row] else "the recording is too long"
                answer.note = f"transcript not used: {cause if 'aligned' in scores else 'no aligned family'}"
            if (name := "fused-with-text" if aligned else "fused") not in fused:
                answer.note = answer.note or "this model needs a transcript"
                continue
            answer.probabilities = dict(zip(self.accents, fused[name][row].tolist(), strict=True))
            answer.accent = self.accents[fused[name][row].argmax()]
            answer.probability = answer.probabilities[answer.accent]

    def _recognise(self, identified: Sequence[tuple[Answer, Speech]]) -> None:
        if identified:
            answers, speech = zip(*identified, strict=True)
            probabilities = np.array([list(answer.probabilities.values()) for answer in answers])
            texts = self._part("asr").transcribe(speech, probabilities, self.threads)
            for answer, text in zip(answers, texts, strict=True):
                answer.text = text
