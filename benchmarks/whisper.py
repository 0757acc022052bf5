"""The Whisper engine's time and word error, beside faster-whisper's and transformers' greedy decoding.

python -m benchmarks.whisper openai/whisper-base DATA/varied/train.tsv --rows 100

The manifest has `path` and `text`, and may have `start` and `end`. faster-whisper is installed separately.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import get_args

import numpy as np
import soundfile
import torch
import transformers

from accent.acoustic.precision import Precision, fastest_precision
from accent.corpus.audio import read_recording
from accent.corpus.table import Speech
from accent.recognition.neural.store import fetch
from accent.recognition.neural.whisper import Whisper
from accent.recognition.subtitles import text_of
from accent.scoring.wer import count, line_up
from benchmarks.timing import cpu_seconds

RATE = 16000
Transcriber = Callable[[list[Speech]], list[str]]
System = Iterator[tuple[str, Transcriber]]


def sample(manifest: Path, rows: int) -> list[Speech]:
    with manifest.open(newline="") as file:
        table = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    speech = []
    for row in random.Random(0).sample(table, min(rows, len(table))):
        span = (float(row.get(edge) or 0) for edge in ("start", "end"))
        recording = read_recording(manifest.parent / row["path"], RATE)
        speech.append(Speech(recording.speech(next(span), next(span)), RATE, row["text"]))
    return speech


def wave(speech: Speech) -> np.ndarray:
    return speech.samples.astype(np.float32) / 32768


def faster_whisper(model: str, folder: Path, threads: int) -> System:
    converter = import_module("ctranslate2.converters").TransformersConverter
    converter(model, copy_files=["tokenizer.json", "preprocessor_config.json"]).convert(
        str(folder), quantization="int8"
    )
    loaded = import_module("faster_whisper").WhisperModel(
        str(folder), device="cpu", compute_type="int8", cpu_threads=threads
    )
    # Its fastest settings: no second tries at higher temperatures, and no time tokens.
    run = partial(loaded.transcribe, language="en", beam_size=1, temperature=0, without_timestamps=True)
    yield "faster-whisper, int8", lambda all_: ["".join(s.text for s in run(wave(one))[0]) for one in all_]


def stock(model: str, threads: int) -> System:
    processor = transformers.WhisperProcessor.from_pretrained(model)
    network = transformers.WhisperForConditionalGeneration.from_pretrained(model)
    task = {"language": "en"} if network.generation_config.is_multilingual else {}

    def one(speech: Speech) -> str:
        torch.set_num_threads(threads)
        long = len(speech.samples) > processor.feature_extractor.n_samples
        padding = "longest" if long else "max_length"
        given = processor(
            wave(speech), sampling_rate=RATE, truncation=False, padding=padding, return_tensors="pt"
        )
        tokens = network.generate(given.input_features, return_timestamps=long, **task)
        return processor.decode(tokens[0], skip_special_tokens=True)

    yield "transformers, float32", lambda speech: list(map(one, speech))


def engine(model: str, folder: Path, precisions: list[Precision], threads: int) -> System:
    def run(whisper: Whisper, speech: list[Speech]) -> list[str]:
        return list(map(text_of, whisper.transcribe(speech, threads=threads)))

    fetch(model, folder)
    for precision in precisions:
        yield f"accent, {precision}", partial(run, Whisper(folder, precision=precision))


def command(saved: Path | None, folder: Path, threads: int) -> System:
    """The whole command from a cold start, identification included."""

    def run(speech: list[Speech]) -> list[str]:
        files = [str(folder / f"{number}.wav") for number in range(len(speech))]
        for file, one in zip(files, speech, strict=True):
            soundfile.write(file, one.samples, one.rate)
        words = ["-m", "accent", "transcribe", str(saved), *files, "--json", "--cores", str(threads)]
        return [it["text"] or "" for it in json.loads(subprocess.check_output([sys.executable, *words]))]

    if saved:
        yield "accent transcribe", run


def main(
    model: str,
    manifest: Path,
    rows: int,
    threads: int,
    precisions: list[Precision],
    saved: Path | None,
    skip: list[str],
) -> None:
    speech = sample(manifest, rows)
    normalise = transformers.WhisperTokenizer.from_pretrained(model).normalize
    said = [normalise(one.text).split() for one in speech]
    print(f"{len(speech)} rows of {np.mean([len(one.samples) for one in speech]) / RATE:.1f} s on average")
    print("system\tCPU-s a row\twall s a row\tword error, %")
    with tempfile.TemporaryDirectory() as folder:
        systems = {
            "faster-whisper": faster_whisper(model, Path(folder, "converted"), threads),
            "accent": engine(model, Path(folder, "stored"), precisions, threads),
            "command": command(saved, Path(folder), threads),
            "transformers": stock(model, threads),
        }
        for name, transcribe in (
            pair for key, system in systems.items() if key not in skip for pair in system
        ):
            transcribe([Speech(speech[0].samples[: 2 * RATE], RATE)])
            cpu, wall = cpu_seconds(), time.perf_counter()
            heard = transcribe(speech)
            cpu, wall = (cpu_seconds() - cpu) / len(speech), (time.perf_counter() - wall) / len(speech)
            pairs = (line_up(own, normalise(text).split()) for own, text in zip(said, heard, strict=True))
            wrong = sum(count(own)[1:].sum() for own in pairs)
            print(f"{name}\t{cpu:.3f}\t{wall:.3f}\t{100 * wrong / sum(map(len, said)):.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", help="a Whisper model's Hugging Face id")
    parser.add_argument("manifest", type=Path, help="of English speech")
    parser.add_argument("--rows", type=int, default=100, help="the size of the sample")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--precisions", nargs="+", choices=get_args(Precision), default=[fastest_precision()])
    parser.add_argument("--saved", type=Path, help="a saved model with the same Whisper, to time the command")
    parser.add_argument("--skip", nargs="+", choices=["faster-whisper", "accent", "transformers"], default=[])
    main(**vars(parser.parse_args()))
