"""An encoder's CPU time a recording on one core, against the library's own padded pass.

python -m benchmarks.encoder openai/whisper-base DATA/saa12/audio/*1.opus
"""

import argparse
import functools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from accent.acoustic.network import fetch
from accent.corpus.audio import read_recording
from accent.corpus.table import Speech
from accent.identification.encoder.pooling import POOLING, load_network

RATE, WHISPER_SECONDS = 16000, 30


def pooled(network: Any, wave: np.ndarray) -> None:
    POOLING.parts(Speech(wave, RATE), functools.partial(POOLING.stretches, network))


def main(model: str, audio: list[Path]) -> None:
    waves = [read_recording(path, RATE).speech() for path in audio]
    print(f"{len(waves)} recordings of {np.mean([len(wave) for wave in waves]) / RATE:.1f} s on average")

    def show(name: str, embed: Callable[[np.ndarray], object]) -> None:
        embed(waves[0][:RATE])
        start = time.process_time()
        for wave in waves:
            embed(wave)
        print(f"{name}: {(time.process_time() - start) / len(waves):.2f} s a recording")

    with tempfile.TemporaryDirectory() as folder:
        fetch(model, Path(folder))
        extractor = transformers.AutoFeatureExtractor.from_pretrained(model)
        stock = transformers.AutoModel.from_pretrained(model).encoder
        torch.set_num_threads(1)

        def padded(wave: np.ndarray) -> None:
            for window in np.array_split(wave / 32768, -(-len(wave) // (WHISPER_SECONDS * RATE))):
                with torch.inference_mode():
                    stock(extractor(window, sampling_rate=RATE, return_tensors="pt").input_features)

        show("transformers, padded to 30 s", padded)
        for network in dict.fromkeys(load_network(Path(folder), floats) for floats in (False, True)):
            show(f"accent, {network.precision}", functools.partial(pooled, network))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a Whisper model")
    parser.add_argument("audio", type=Path, nargs="+")
    main(**vars(parser.parse_args()))
