"""Whisper under the conditions: a model is the adapter that was trained for its speakers, or none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from accent.corpus.table import Speech, Table
from accent.recognition.neural.adapters import Mix
from accent.recognition.neural.cache import read_cache
from accent.recognition.neural.fold import LEAST_SECONDS, Trained, seconds_of
from accent.recognition.neural.whisper import Whisper
from accent.recognition.recogniser import Decoded
from accent.recognition.subtitles import text_of


class WhisperEngine:
    least_seconds = LEAST_SECONDS

    def __init__(
        self,
        rows: Table,
        speech: Callable[[Sequence[str]], list[Speech]],
        whisper: Path,
        caches: list[Path],
        adapters: list[Path],
        language: str,
    ) -> None:
        self.speech, self.folder, self.language = speech, whisper, language
        self.seconds, self.cached, self.trained = seconds_of(rows), read_cache(*caches), Trained(adapters)

    @cached_property
    def whisper(self) -> Whisper:
        return Whisper(self.folder, self.language)

    def refusal(self, weights: Mapping[str, float]) -> str:
        verdict = self.trained.verdict(weights)
        return "" if verdict.kept else verdict.reason

    def adapt(self, weights: Mapping[str, float]) -> Mix:
        adapter = self.trained.adapter(weights)
        return [(adapter, 1.0)] if adapter else []

    def decode(self, requests: Iterable[tuple[Mix, Sequence[str]]]) -> list[Decoded]:
        return [Decoded(text) for mix, keys in requests for text in self._texts(mix, keys)]

    def _texts(self, mix: Mix, keys: Sequence[str]) -> Iterable[str]:
        if not self.cached.keys() >= set(keys):  # the native test set
            return map(text_of, self.whisper.transcribe(self.speech(keys), [mix] * len(keys)))
        if not mix:
            return (" ".join(filter(None, self.cached[key].heard)) for key in keys)
        return map(text_of, self.whisper.decode((self.cached[key].pieces for key in keys), [mix] * len(keys)))
