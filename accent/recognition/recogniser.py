"""What a recogniser is: one record, the engine that adapts and decodes, and what its `load` returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from accent.corpus.table import Speech
from accent.plugins import Prepared, registered

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

KALDI, NEURAL = "kaldi", "neural"
RECOGNISERS = {KALDI: "accent.recognition.gmm:RECOGNISER", NEURAL: "accent.recognition.neural:RECOGNISER"}


class Decoded(NamedTuple):
    text: str
    path: np.ndarray = np.empty(0, np.int32)  # whatever numbers the engine wants back to adapt to a speaker


class Engine(Protocol):
    """A recogniser in one fold. A model is whatever `adapt` returns."""

    seconds: Mapping[str, float]  # the speech that each speaker has to adapt with, by key
    least_seconds: float  # less than this adapts nothing

    def adapt(self, weights: Mapping[str, float]) -> Any:
        """A model of these speakers, whose speech counts by its weight. With none, the baseline."""

    def decode(self, requests: Iterable[tuple[Any, Sequence[str]]]) -> Iterable[Decoded | None]:
        """For each model and its utterances' keys, their results in turn. None is a failed decode."""


class Transcriber(Protocol):
    """A saved recogniser: the condition `best`, and what `accent transcribe` runs."""

    seconds: float  # the speech that it was adapted to

    def transcribe(
        self, speech: Sequence[Speech], accents: np.ndarray, threads: int = 1
    ) -> Sequence[str | None]:
        """The words of each recording on its own, given (recordings, accents) probabilities."""


@dataclass(frozen=True)
class Recogniser:
    """Functions are named as `module:function`, and also get whatever they name of `prepared`.

    `rows` is the table of the speech that may adapt, and `speech(keys)` gives any row's `Speech`.
    """

    engine: str  # `engine(rows, speech)` returns an `Engine`
    fit: str  # `fit(rows, speech, accents, folder)` writes what `load` reads
    load: str  # `load(folder)` returns a `Transcriber`
    adapts_to_speaker: bool = False  # its engine has `adapt_to_speaker(model, {key: Decoded})`
    # Its rules train each fold's models beforehand, so there is none for a gender or for one test speaker.
    # Its engine has `refusal(weights)`, which says why a model was not kept, if it was not.
    trains_ahead: bool = False
    selects_by: tuple[str, ...] = ("fused",)  # the systems whose answer picks an accent's model
    needs_text: bool = True  # whether it is of no use without the corpus's transcripts
    needs_extra: bool = False  # PyTorch and transformers
    timed: bool = False  # its transcriber has `segments`, which is as `transcribe` but gives timed text
    rate: int = 0  # at which its transcriber takes new recordings, if not the experiment's
    title: str = ""  # what the report calls it, before a condition's title
    prefix: str | None = None  # before its conditions' names. Default: its name and a slash
    part: str | None = None  # its folder in a saved model. Default: its name
    rules: tuple[str, ...] = ()
    prepared: Callable[[Experiment, str], Prepared] = lambda experiment, fold: Prepared()


def recogniser(name: str) -> Recogniser:
    return registered("accent.recognisers", RECOGNISERS, name)


def prefix_of(name: str) -> str:
    prefix = recogniser(name).prefix
    return f"{name}/" if prefix is None else prefix
