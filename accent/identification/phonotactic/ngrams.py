"""N-gram vectors (5.2.2), and the linear classifier that scores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from accent.identification.phonotactic.recognisers import BREAK

RADIX = 4096  # five phones fit in 63 bits
POOLED, WITH_CLIPS = "pooled", "clips"


class Vector(NamedTuple):
    grams: np.ndarray  # ascending; the phones are a number's digits
    values: np.ndarray


def vectorise(phones: np.ndarray, order: int) -> Vector:
    """Square roots of the relative frequencies of the n-grams of each length up to `order`."""
    codes, whole = phones.astype(np.int64), phones != BREAK
    grams, values = [], []
    for length in range(1, order + 1):
        found, counts = np.unique(codes[whole], return_counts=True)
        grams.append(found)
        values.append(np.sqrt(counts / max(int(counts.sum()), 1), dtype=np.float32))
        codes, whole = codes[:-1] * RADIX + phones[length:], whole[:-1] & (phones[length:] != BREAK)
    return Vector(np.concatenate(grams), np.concatenate(values))


def with_pooled(heard: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Each recogniser's phones, then all of them together, whose counts are the steadiest."""
    return [*heard, np.concatenate(heard)]


def lengths(observed: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    """How much speech each utterance has, in phones."""
    return np.array([np.mean([len(phones) for phones in heard]) for heard in observed])


def known(vocabulary: np.ndarray, vector: Vector) -> tuple[np.ndarray, np.ndarray]:
    """The places and values of the n-grams that are in the vocabulary."""
    places = np.searchsorted(vocabulary, vector.grams)
    found = places < len(vocabulary)
    found[found] = vocabulary[places[found]] == vector.grams[found]
    return places[found], vector.values[found]


@dataclass(frozen=True)
class Svm:
    vocabulary: np.ndarray  # (grams,) ascending
    weights: np.ndarray  # (grams, accents)
    offsets: np.ndarray  # (accents,)

    def score(self, vectors: Sequence[Vector]) -> np.ndarray:
        """(vectors, accents)"""
        found = (known(self.vocabulary, vector) for vector in vectors)
        scores = [values @ self.weights[places] for places, values in found]
        return np.reshape(scores, (len(vectors), len(self.offsets))) + self.offsets
