"""Decode each pair of model and utterance once, however many conditions ask for it."""

import itertools
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from accent.recognition.recogniser import Decoded

Decodings = dict[tuple[str, str], Decoded | None]  # by the name of the recipe, and the key


@dataclass(frozen=True, order=True)
class Recipe:
    """A model that is built when it is needed. Equal names mean equal models."""

    name: str
    build: Callable[[], Any] = field(compare=False)


@dataclass
class Session:
    search: Callable[[Iterable[tuple[Any, Sequence[str]]]], Iterable[Decoded | None]]  # an engine's `decode`
    decoded: Decodings = field(default_factory=dict)

    def decode(self, wanted: Iterable[tuple[Recipe, Iterable[str]]]) -> None:
        pairs = sorted({(recipe, key) for recipe, keys in wanted for key in keys})
        pairs = [(recipe, key) for recipe, key in pairs if (recipe.name, key) not in self.decoded]
        grouped = itertools.groupby(pairs, lambda pair: pair[0])
        results = self.search((recipe.build(), [key for _, key in own]) for recipe, own in grouped)
        for (recipe, key), result in zip(pairs, results, strict=True):
            self.decoded[recipe.name, key] = result

    def heard(self, recipe: Recipe, keys: Iterable[str]) -> dict[str, Decoded]:
        """Of these utterances, those that `recipe` decoded."""
        return {key: result for key in keys if (result := self.decoded[recipe.name, key])}

    def text(self, recipe: Recipe, key: str) -> str | None:
        result = self.decoded[recipe.name, key]
        return result.text if result else None

    def save(self, path: Path) -> None:
        found = {pair: result for pair, result in self.decoded.items() if result}
        index = [[*pair, result.text, len(result.path)] for pair, result in found.items()]
        paths = np.concatenate([np.empty(0, np.int32), *(result.path for result in found.values())])
        np.savez_compressed(path, index=np.frombuffer(json.dumps(index).encode(), np.uint8), paths=paths)

    def load(self, path: Path) -> None:
        """Go on from an earlier job's session."""
        with np.load(path) as file:
            index, paths = json.loads(file["index"].tobytes()), file["paths"]
        ends = itertools.accumulate(size for *_, size in index)
        for (name, key, text, size), end in zip(index, ends, strict=True):
            self.decoded[name, key] = Decoded(text, paths[end - size : end])
