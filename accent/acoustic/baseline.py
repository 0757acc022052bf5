"""The baseline recogniser's folder: the acoustic model, and all that it takes to feed and adapt it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from accent.acoustic.features import FrontEnd
from accent.acoustic.lexicon import Dictionary, fit, look_up
from accent.acoustic.mllr import RegressionTree
from accent.corpus.table import Speech, Table
from accent.corpus.text import spoken, transcripts_of
from accent.files import read_json, write_json
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_integers, stream
from accent.kaldi.process import run

POSITIONS = ("_B", "_I", "_E", "_S")  # Kaldi's marks for a phone's place in its word
REGRESSION_LEAVES = 32
# What is kept of the training corpus. A model that was trained elsewhere has neither.
TEXTS, PHONE_SEQUENCES = "texts.json", "phones.ark"
BIGRAM = "bigram.arpa"  # what release 0.1.0 kept in place of the texts


@dataclass(frozen=True)
class PhoneSet:
    symbols: list[str]  # by id, as in phones.txt; the first stands for no phone
    silences: list[int]  # ids of silence and noise
    pause: int  # the silence that may stand between words
    garbage: int  # stands in for a word with no pronunciation

    @cached_property
    def names(self) -> list[str]:
        """Each id's phone, without its place in the word."""
        return [symbol[:-2] if symbol.endswith(POSITIONS) else symbol for symbol in self.symbols]

    def spell(self, dictionary: Dictionary) -> dict[str, list[tuple[int, ...]]]:
        """Each word's variants as ids. A word with none of the model's phones is left out."""
        ids = {symbol: number for number, symbol in enumerate(self.symbols)}
        known = set(self.names[1:]) - {self.names[self.pause]}
        lexicon = {}
        for word, variants in dictionary.items():
            spelled = set()
            for phones in filter(None, (fit(variant, known) for variant in variants)):
                marks = ["_S"] if len(phones) == 1 else ["_B", *["_I"] * (len(phones) - 2), "_E"]
                pairs = zip(phones, marks, strict=True)
                spelled.add(tuple(ids.get(phone + mark) or ids[phone] for phone, mark in pairs))
            if spelled:
                lexicon[word] = sorted(spelled)
        return lexicon


class Baseline:
    """Reads its folder as needed. Adapted models share everything here but the means."""

    def __init__(self, folder: Path) -> None:
        description = read_json(folder / "baseline.json")
        self.folder, self.voice = folder, description["voice"]
        self.language = description.get("language", "")  # in which numbers are spelled out, if any
        self.front_end = FrontEnd(**description["front_end"])
        self.phones = PhoneSet(**description["phones"])

    @cached_property
    def model(self) -> AcousticModel:
        return AcousticModel.load(self.folder / "final.mdl")

    @cached_property
    def regression_tree(self) -> RegressionTree:
        return RegressionTree.load(self.folder / "regtree", self.model)

    @cached_property
    def dictionary(self) -> Dictionary:
        return read_json(self.folder / "dictionary.json")

    def phone_sequences(self) -> dict[str, np.ndarray]:
        """The phone ids of each training utterance that aligned."""
        return dict(stream(self.folder.glob(PHONE_SEQUENCES), read_integers))

    def words(self, text: str) -> list[str]:
        """A transcript as the dictionary spells it."""
        return spoken(text, self.language)

    def transcripts(self, rows: Table) -> dict[str, list[str]]:
        """The `words` of each row that has any, by key."""
        return transcripts_of(rows, self.language)

    def pronounce(self, words: Iterable[str]) -> dict[str, list[tuple[int, ...]]]:
        """The variants, as phone ids, of each normalised word that has any."""
        return self.phones.spell(look_up(words, self.dictionary, self.voice))

    def features(self, speech: Sequence[Speech]) -> list[np.ndarray]:
        waves = ((str(number), utterance.samples) for number, utterance in enumerate(speech))
        return [frames for _, frames in self.front_end.features(waves, speech[0].rate)] if speech else []


def complete(
    folder: Path,
    front_end: FrontEnd,
    phones: PhoneSet,
    dictionary: Dictionary,
    voice: str | None,
    language: str,
) -> None:
    """Make a baseline of a folder that holds Kaldi's `final.mdl` and `tree`, and perhaps `final.occs`."""
    options = [f"--max-leaves={REGRESSION_LEAVES}", f"--sil-phones={':'.join(map(str, phones.silences))}"]
    if (folder / "final.occs").exists():
        options.append(f"--state-occs={folder / 'final.occs'}")
    if not (folder / "regtree").exists():
        run(["gmm-make-regtree", *options, folder / "final.mdl", folder / "regtree"])
    table = "".join(f"{symbol} {number}\n" for number, symbol in enumerate(phones.symbols))
    (folder / "phones.txt").write_text(table, encoding="utf-8")
    write_json(folder / "dictionary.json", dictionary)
    write_json(
        folder / "baseline.json",
        {"voice": voice, "language": language, "front_end": asdict(front_end), "phones": asdict(phones)},
    )
