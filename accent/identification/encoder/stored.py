"""A run's embeddings: of its rows and clips, and of the windows and noisy copies that only train."""

import zlib
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from accent.corpus.table import Speech, places_of
from accent.identification.encoder.pooling import POOLING, Embedding, Stretches, joined
from accent.parallel import ordered_map

OWN, WINDOW, NOISY = range(3)


def write_embeddings(
    network: Any,
    speech: Mapping[str, Speech],
    rows: Container[str],
    every: int,
    seed: int,
    path: Path,
    threads: int,
) -> None:
    """One in `every` of the `rows` also gives windows and copies. No window is run twice."""
    known: dict[tuple[int, int], Stretches] = {}

    def stretches(samples: np.ndarray, rate: int) -> Stretches:
        if (content := (len(samples), hash(samples.tobytes()))) not in known:
            known[content] = POOLING.stretches(network, samples, rate)
        return known[content]

    def embed(key: str) -> list[tuple[str, int, Embedding]]:
        parts = POOLING.parts(speech[key], stretches)
        found = [(key, OWN, joined(parts))]
        if key in rows and zlib.crc32(key.encode()) % every == 0:
            found += [(key, WINDOW, part) for part in parts if len(parts) > 1 and part.seconds > 0.5]
            found += [(key, NOISY, part) for part in POOLING.noisy_parts(network, speech[key], seed)]
        return found

    keys, kinds, embeddings = zip(
        *(it for own in ordered_map(embed, speech, threads) for it in own), strict=True
    )
    layers = {
        f"layer-{n}": np.array([it.layers[at] for it in embeddings])
        for at, n in enumerate(POOLING.layers(network))
    }
    np.savez(
        path, allow_pickle=False, keys=keys, kinds=kinds, seconds=[it.seconds for it in embeddings], **layers
    )


def layer_names(embeddings: Sequence[Path]) -> list[str]:
    return [name for name in np.load(embeddings[0]) if name.startswith("layer-")]


def column(embeddings: Sequence[Path], name: str, places: np.ndarray | None = None) -> np.ndarray:
    """An array of all the files joined, or only its rows at these `places`."""

    def parts(wanted: np.ndarray) -> Iterator[np.ndarray]:
        for file in map(np.load, embeddings):
            count = len(file["kinds"])
            if len(own := wanted[(wanted >= 0) & (wanted < count)]):
                yield file[name][own]
            wanted = wanted - count

    if places is None:
        return np.concatenate([np.load(path)[name] for path in embeddings])
    return np.concatenate([*parts(np.sort(places))])[np.argsort(np.argsort(places))]


def own_places(keys: Sequence[str], embeddings: Sequence[Path]) -> np.ndarray:
    places = np.flatnonzero(column(embeddings, "kinds") == OWN)
    return places[places_of(column(embeddings, "keys")[places], keys)]


def read(keys: Sequence[str], embeddings: list[Path]) -> list[Embedding]:
    places = own_places(keys, embeddings)
    layers = np.stack([column(embeddings, name, places) for name in layer_names(embeddings)], axis=1)
    return list(map(Embedding, layers, column(embeddings, "seconds", places).tolist(), strict=True))
