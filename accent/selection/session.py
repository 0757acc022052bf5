"""Decode each pair of model and utterance once, however many conditions ask for it."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from accent.asr.decoding import Decoded, Decoder, StateScorer
from accent.kaldi.acoustic import AcousticModel

Decodings = dict[tuple[str, str], Decoded | None]  # by the name of the recipe, and the key


@dataclass(frozen=True, order=True)
class Recipe:
    """A model, or several that take turns, built when needed. Equal names mean equal models."""

    name: str
    build: Callable[[], list[AcousticModel]] = field(compare=False)


@dataclass
class Session:
    decoder: Decoder
    features: Mapping[str, np.ndarray]
    decoded: Decodings = field(default_factory=dict)

    def decode(self, wanted: Iterable[tuple[Recipe, Iterable[str]]]) -> None:
        pairs = sorted({(recipe, key) for recipe, keys in wanted for key in keys})
        pairs = [(recipe, key) for recipe, key in pairs if (recipe.name, key) not in self.decoded]

        def requests() -> Iterator[tuple[list[StateScorer], np.ndarray]]:
            for recipe, own in itertools.groupby(pairs, lambda pair: pair[0]):
                scorers = [StateScorer(model) for model in recipe.build()]
                yield from ((scorers, self.features[key]) for _, key in own)

        for (recipe, key), result in zip(pairs, self.decoder.decode(requests()), strict=True):
            self.decoded[recipe.name, key] = result

    def heard(self, recipe: Recipe, keys: Iterable[str]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Frames and alignment of each of these utterances that `recipe` decoded."""
        results = ((key, self.decoded[recipe.name, key]) for key in keys)
        return [(self.features[key], result.alignment) for key, result in results if result]

    def frames(self, keys: Iterable[str]) -> int:
        return sum(len(self.features[key]) for key in keys)

    def words(self, recipe: Recipe, key: str) -> list[str] | None:
        result = self.decoded[recipe.name, key]
        return result.words if result else None


def save_decodings(path: Path, decoded: Decodings) -> None:
    found = {pair: result for pair, result in decoded.items() if result}
    index = [[*pair, result.words, len(result.alignment)] for pair, result in found.items()]
    alignments = np.concatenate([np.empty(0, np.int32), *(result.alignment for result in found.values())])
    with path.open("wb") as file:
        np.savez(file, index=np.frombuffer(json.dumps(index).encode(), np.uint8), alignments=alignments)


def load_decodings(path: Path) -> Decodings:
    with np.load(path) as file:
        index, alignments = json.loads(file["index"].tobytes()), file["alignments"]
    ends = itertools.accumulate(frames for *_, frames in index)
    return {
        (name, key): Decoded(words, alignments[end - frames : end])
        for (name, key, words, frames), end in zip(index, ends, strict=True)
    }
