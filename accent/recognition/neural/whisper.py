"""Speech to timed text, without Whisper's padding to 30 s."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import soxr
import torch
from tokenizers import Tokenizer

from accent.acoustic.extra import network_of
from accent.acoustic.precision import Precision, fastest_precision
from accent.acoustic.whisper import whisper_encoder
from accent.corpus.table import Speech
from accent.errors import AccentError
from accent.parallel import ordered_map
from accent.recognition.neural.adapters import Adapter, Mix, adapted, merge
from accent.recognition.neural.constants import DECODER, TOKENIZER, Constants
from accent.recognition.neural.decoder import Decoder, Row
from accent.recognition.neural.pieces import cut, varies
from accent.recognition.neural.search import search
from accent.recognition.neural.segments import peaks, segments
from accent.recognition.subtitles import Segment

BATCH = 16
HELD_BYTES = 500_000_000  # of keys and values: in one batch of `decode`, and in all of those of `transcribe`


class Piece(NamedTuple):
    """A stretch of an utterance, in seconds, as far through the encoder as no adapter reaches."""

    start: float
    end: float
    states: np.ndarray  # (frames, width), float16


_Pending = list[tuple[float, Callable[[], Piece]]]  # each piece's seconds, and the work that makes it


class _Job(NamedTuple):
    utterance: int
    seconds: float
    piece: Callable[[], Piece]
    mix: Mix


class Whisper:
    """A stored model."""

    def __init__(self, folder: Path, language: str = "en", precision: Precision | None = None) -> None:
        self.constants = Constants.load(folder)
        if language not in self.constants.prompts:
            raise AccentError(
                f'asr.neural.language: this Whisper does not know "{language}". '
                f"Choose from: {', '.join(self.constants.prompts)}."
            )
        self.prompt = self.constants.prompts[language]
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.encoder = whisper_encoder(network_of(folder), precision or fastest_precision())
        self.device = self.encoder.device
        self.decoder = Decoder(folder / DECODER, self.encoder, self.constants.timing_heads)
        self.upper = range(self.constants.frozen_layers, self.encoder.depth)
        self.frame_rate = self.decoder.tail.frames / self.encoder.seconds

    def transcribe(
        self, speech: Iterable[Speech], mixes: Iterable[Mix] | None = None, threads: int = 1
    ) -> list[list[Segment]]:
        """Each utterance's segments, heard through its own mix of adapters."""
        return self._run(map(self._cut, speech), mixes, threads, HELD_BYTES // threads)

    def pieces(self, speech: Speech) -> list[Piece]:
        """The half of the work that is the same for all adapters."""
        return [piece() for _, piece in self._cut(speech)]

    def decode(
        self, utterances: Iterable[Sequence[Piece]], mixes: Iterable[Mix] | None = None, threads: int = 1
    ) -> list[list[Segment]]:
        """What `transcribe` gives, from each utterance's `pieces`."""
        ready: Iterable[_Pending] = (
            [(p.end - p.start, partial(Piece, *p)) for p in pieces] for pieces in utterances
        )
        return self._run(ready, mixes, threads, HELD_BYTES)

    def row(self, piece: Piece, adapter: Adapter) -> Row:
        """The rest of the encoder."""
        states = torch.tensor(piece.states).to(self.device, torch.float32)
        for number in self.upper:
            states = self.encoder.layer(number, adapted(adapter, f"encoder.{number}", states))[0]
        return self.decoder.row(adapted(adapter, "encoder.out", self.encoder.norm(states)), adapter)

    def _cut(self, speech: Speech) -> _Pending:
        longest = min(self.constants.piece_seconds, self.encoder.seconds)
        return [
            (len(samples) / speech.rate, partial(self.piece, first, samples, speech.rate))
            for first, samples in cut(speech.samples, speech.rate, longest)
            if varies(samples, speech.rate, self.constants.steady_decibels)
        ]

    def piece(self, first: int, samples: np.ndarray, rate: int) -> Piece:
        wanted, window = self.encoder.rate, self.encoder.rate * self.encoder.seconds
        wave = soxr.resample(samples.astype(np.float32) / 32768, rate, wanted)
        wave = np.pad(wave, (0, round(self.constants.padding_seconds * wanted)))[:window]
        states = self.encoder.first(wave)
        for number in range(self.upper.start):
            states = self.encoder.layer(number, states)[0]
        return Piece(first / rate, (first + len(samples)) / rate, states.half().cpu().numpy())

    def _run(
        self, utterances: Iterable[_Pending], mixes: Iterable[Mix] | None, threads: int, batch_bytes: int
    ) -> list[list[Segment]]:
        found: list[list[Segment]] = []

        def jobs() -> Iterator[_Job]:
            given = repeat(()) if mixes is None else mixes
            for pieces, mix in zip(utterances, given, strict=mixes is not None):
                found.append([])
                yield from (_Job(len(found) - 1, seconds, piece, mix) for seconds, piece in pieces)

        for batch in ordered_map(self._decode, self._batches(jobs(), batch_bytes), threads):
            for utterance, own in batch:
                found[utterance] += own
        return found

    def _batches(self, jobs: Iterator[_Job], most: int) -> Iterator[list[_Job]]:
        a_second = 8 * len(self.decoder.layers) * self.encoder.width * self.frame_rate
        batch: list[_Job] = []
        for job in jobs:
            if batch and (len(batch) == BATCH or a_second * sum(it.seconds for it in [*batch, job]) > most):
                yield batch
                batch = []
            batch.append(job)
        yield from [batch] * bool(batch)

    def _decode(self, batch: list[_Job]) -> list[tuple[int, list[Segment]]]:
        with torch.inference_mode():
            pieces = [job.piece() for job in batch]
            rows = [self.row(p, merge(job.mix, self.device)) for p, job in zip(pieces, batch, strict=True)]
            found = search(self.decoder, rows, [job.seconds for job in batch], self.prompt, self.constants)
            return [
                (job.utterance, self._segments(piece, row, tokens))
                for job, piece, row, tokens in zip(batch, pieces, rows, found, strict=True)
            ]

    def _segments(self, piece: Piece, row: Row, tokens: list[int]) -> list[Segment]:
        frames = int((piece.end - piece.start) * self.frame_rate)
        attention = self.decoder.attention(row)[: len(tokens), :frames].cpu().numpy()
        times = piece.start + peaks(attention) / self.frame_rate
        return segments(tokens, times, piece.start, piece.end, self.tokenizer.decode)


_LOADED: WeakValueDictionary[Path, Whisper] = WeakValueDictionary()


def shared_whisper(folder: Path, language: str) -> Whisper:
    """The one that is in use already, if it is from this folder and for this language."""
    loaded = _LOADED.get(folder)
    if not (loaded and loaded.prompt == loaded.constants.prompts.get(language)):
        loaded = _LOADED[folder] = Whisper(folder, language)
    return loaded
