"""Run the pretrained encoder, once for all folds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from accent.encoder import network as pretrained
from accent.kaldi.archives import read_waves, stream


def fetch(source: str, network: Path) -> None:
    pretrained.fetch(source, network)


def embed(network: Path, waves: list[Path], rate: int, embeddings: Path, threads: int) -> None:
    encoder, keys = pretrained.Network(network), []

    def speech() -> Iterator[tuple[np.ndarray, int]]:
        for key, samples in stream(waves, read_waves):
            keys.append(key)
            yield samples, rate

    vectors = list(encoder.embed(speech(), threads))
    layers = {str(layer): np.array([v[n] for v in vectors]) for n, layer in enumerate(encoder.layers)}
    np.savez(embeddings, allow_pickle=False, keys=np.array(keys, str), layers=encoder.layers, **layers)
