"""Identify accents and recognise words with a saved model."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from accent.acoustic.extra import missing_libraries
from accent.corpus.detector import Detector
from accent.corpus.table import Speech
from accent.errors import AccentError
from accent.identification.fusion.model import WITH_TEXT, Fusions
from accent.identification.identifier import Identifier
from accent.identification.scores import FUSED, given
from accent.model.folder import DETECTOR, LANGUAGE, verify
from accent.model.hearing import Answer, Heard, Listener
from accent.model.parts import Vectors, joined_answer, joined_vectors, recordings
from accent.model.recordings import find
from accent.parallel import ordered_map
from accent.plugins import resolve
from accent.recognition import recogniser as recognisers
from accent.recognition.recogniser import Recogniser, Transcriber
from accent.recognition.subtitles import text_of

if TYPE_CHECKING:
    from accent.recognition.neural.languages import Languages

log = logging.getLogger(__name__)
BATCH_SECONDS = 600
READERS = 4  # more would only fill the memory
Place = str | os.PathLike[str]


class Model:
    """A folder that the target `model` wrote. Opening it checks every file."""

    def __init__(self, folder: Place, threads: int | None = None) -> None:
        self.folder, self.threads = Path(folder).absolute(), threads or os.cpu_count() or 1
        self.contents = verify(self.folder, self.threads)
        fusion = Fusions.load(self.folder / "fusion")
        families = {
            member: self.folder / member
            for one in fusion.fusions.values()
            for member in one.members
            if member in self.contents.parts
        }
        if not families:
            raise AccentError(
                f"The model {self.folder} learnt only from your own vectors, and cannot hear speech."
            )
        self.accents = fusion.accents
        detector = Detector.load(self.folder / DETECTOR) if (self.folder / DETECTOR).exists() else None
        self.listener = Listener(self.contents, detector)
        self.identifier = Identifier(families, fusion, self.contents.piece_length, detector, self.threads)
        self.transcribers: dict[str, Transcriber] = {}

    @cached_property
    def languages(self) -> Languages | None:
        if not (self.folder / LANGUAGE / "languages.json").exists():
            return None
        if missing_libraries():
            log.warning("Without the encoder extra, this model cannot notice another language.")
            return None
        from accent.recognition.neural.languages import Languages

        return Languages.load(self.folder / LANGUAGE)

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

    def predict(
        self, *audio: Place, transcripts: Mapping[Any, str] | None = None, pool: bool = False
    ) -> list[Answer]:
        """An answer for each file, and for each audio file in a folder. `transcripts` maps paths to texts.

        With `pool`, all the files are of one speaker, and get one answer.
        """
        if pool:
            return [self.pooled(find(audio), transcripts or {})]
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
        """Answers in order, as they come, with some minutes of audio in memory at a time."""
        record, transcriber = self._recogniser(recogniser) if transcribe else (None, None)
        if timed and not (record and record.timed):
            raise AccentError("Subtitles need the neural recogniser. Train with `asr: {neural: {}}`.")
        rate = max(record.rate, self.contents.rate) if record else 0
        return self._answers(self._hear(paths, transcripts, rate), transcriber, bool(record and record.timed))

    def _answers(
        self, parts: Iterable[Heard], transcriber: Transcriber | None = None, timed: bool = False
    ) -> Iterator[Answer]:
        def answered() -> Iterator[tuple[Heard, Vectors]]:
            for batch in self._batches(parts):
                with threadpool_limits(1):
                    self._identify(batch)
                    if transcriber and (spoken := [one for one in batch if one.spoken]):
                        self._words(spoken, transcriber, timed)
                yield from ((one, {}) for one in batch)

        return (self._decided(joined_answer(own)) for own in recordings(answered()))

    @property
    def embedding_families(self) -> list[str]:
        if not (names := [name for name, record in self.identifier.families.items() if record.has_vectors]):
            raise AccentError(f"The model {self.folder} has no vectors. Train one with ivector or encoder.")
        return names

    def embeddings(self, paths: Sequence[Path]) -> Iterator[tuple[Answer, Vectors]]:
        """Each file's vector from each family. It has none if its answer's note says why."""

        def embedded() -> Iterator[tuple[Heard, Vectors]]:
            for batch in self._batches(self._hear(paths, {})):
                with threadpool_limits(1):
                    usable = [one.identified for one in batch if one.identified]
                    found = self.identifier.vectors(usable) if usable else {}
                rows = (dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True))
                yield from ((one, next(rows) if one.identified else {}) for one in batch)

        return (
            (max(own, key=lambda it: it.weight).answer, joined_vectors(own)) for own in recordings(embedded())
        )

    def pooled(self, paths: Sequence[Path], transcripts: Mapping[Any, str]) -> Answer:
        """Its path is the deepest that the files share, or else the first file's."""
        shared = Path(os.path.commonpath([path.absolute() for path in paths]))
        files = Answer(shared if shared.name else paths[0])
        (answer,) = self._answers(self.listener.pooled(files, self._hear(sorted(set(paths)), transcripts)))
        files.add_note(answer.note)
        return replace(answer, note=files.note, failed=files.failed)

    def _hear(self, paths: Sequence[Path], transcripts: Mapping[Any, str], rate: int = 0) -> Iterator[Heard]:
        """Threads read ahead the first part of each file, which is the whole of most."""
        texts = {Path(path).resolve(): text for path, text in transcripts.items()}

        def begun(path: Path) -> Iterator[Heard]:
            parts = self.listener.hear(path, texts.get(path.resolve(), ""), rate)
            return chain([next(parts)], parts)

        return chain.from_iterable(ordered_map(begun, paths, min(self.threads, READERS)))

    @staticmethod
    def _batches(heard: Iterable[Heard]) -> Iterator[list[Heard]]:
        batch, seconds = [], 0.0
        for one in heard:
            batch.append(one)
            held = one.spoken or one.identified
            seconds += held.seconds if held else 0
            if seconds >= BATCH_SECONDS:
                yield batch
                batch, seconds = [], 0.0
        yield batch

    def _words(self, heard: Sequence[Heard], transcriber: Any, timed: bool) -> None:
        even = 1 / len(self.accents)
        accents = np.array([[one.answer.probabilities.get(it, even) for it in self.accents] for one in heard])
        hear = transcriber.segments if timed else transcriber.transcribe
        for one, found in zip(heard, hear([one.spoken for one in heard], accents, self.threads), strict=True):
            one.answer.text = text_of(found) if timed else found or ""
            one.answer.segments = [it.later(one.offset) for it in found] if timed else []

    def _identify(self, batch: Sequence[Heard]) -> None:
        usable = [(one.answer, one.identified) for one in batch if one.identified]
        if usable and self.languages:
            others = self.languages.others([speech for _, speech in usable], self.threads)
            for (answer, _), other in zip(usable, others, strict=True):
                answer.add_note(other)
            usable = [pair for pair, other in zip(usable, others, strict=True) if not other]
        if usable:
            self._score(usable)

    def _score(self, usable: Sequence[tuple[Answer, Speech]]) -> None:
        scores, familiarity = self.identifier.identify([one for _, one in usable])
        fused = scores[WITH_TEXT if WITH_TEXT in scores else FUSED]
        needing_text = [name for name, record in self.identifier.families.items() if record.needs_text]
        for row, (answer, one) in enumerate(usable):
            if one.text and not (needing_text and all(given(scores[name][row]) for name in needing_text)):
                cut = self.contents.piece_length.parts(one.seconds) > 1
                cause = "the recording is too long" if cut else "it would not align"
                answer.add_note(f"transcript not used: {cause if needing_text else 'no family needs one'}")
            if given(fused[row]):
                answer.probabilities = dict(zip(self.accents, np.exp(fused[row]).tolist(), strict=True))
                answer.familiarity = None if np.isnan(familiarity[row]) else float(familiarity[row])
            elif FUSED not in scores and self.identifier.fusions.learnt(WITH_TEXT):
                answer.add_note("this model needs a transcript" * (not one.text))
            else:
                answer.add_note("the model learnt nothing that tells its accents apart")

    def _decided(self, answer: Answer) -> Answer:
        known = self.identifier.familiarity
        if known and answer.familiarity is not None and answer.familiarity < known.threshold:
            answer.add_note("unlike the accents that the model knows")
        elif answer.probabilities:
            answer.accent, answer.probability = max(answer.probabilities.items(), key=lambda pair: pair[1])
        return answer
