"""Run the pretrained encoder, once for all folds."""

from pathlib import Path

import numpy as np

from accent.acoustic import network as pretrained
from accent.identification.encoder.pooling import POOLING
from accent.kaldi.archives import read_waves, stream


def fetch(source: str, network: Path) -> None:
    pretrained.fetch(source, network)


def embed(network: Path, waves: list[Path], rate: int, embeddings: Path, threads: int) -> None:
    encoder, audio = pretrained.Network(network), dict(stream(waves, read_waves))
    vectors = np.array(list(POOLING.embed(encoder, ((samples, rate) for samples in audio.values()), threads)))
    np.savez(embeddings, keys=np.array(list(audio), str), layers=POOLING.layers(encoder), vectors=vectors)
