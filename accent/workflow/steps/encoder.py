"""Run the pretrained encoder, once for all folds."""

import contextlib
from pathlib import Path

from accent.acoustic.network import Incomplete
from accent.acoustic.network import fetch as fetch_network
from accent.corpus.clips import CLIPS
from accent.corpus.spans import load_spans
from accent.corpus.table import Speech
from accent.identification.encoder.pooling import load_network
from accent.identification.encoder.stored import write_embeddings
from accent.kaldi.waves import stream_waves
from accent.recognition.neural import store


def fetch(source: str, network: Path) -> None:
    fetch_network(source, network)


def fetch_whole(source: str, whisper: Path) -> None:
    """The folder stays empty unless the encoder is part of a whole Whisper."""
    whisper.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(Incomplete):
        store.fetch(source, whisper)


def embed(
    network: Path,
    waves: list[Path],
    spans: list[Path],
    rate: int,
    every: int,
    seed: int,
    embeddings: Path,
    threads: int,
) -> None:
    found, rows = load_spans(spans), load_spans(path for path in spans if path.parts[-3] != CLIPS)
    speech = {key: Speech(samples, rate, spans=found[key]) for key, samples in stream_waves(waves)}
    write_embeddings(load_network(network), speech, rows, every, seed, embeddings, threads)
