"""What no adapter changes, worked out once: the lower encoder's states, and the unadapted words."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.corpus.table import Speech
from accent.files import read_json, write_json
from accent.parallel import ordered_map
from accent.recognition.neural.whisper import BATCH, Piece, Whisper
from accent.recognition.subtitles import text_of

STATES, INDEX = "states.f16", "index.json"


class Cached(NamedTuple):
    text: str  # the transcript
    pieces: list[Piece]
    heard: list[str]  # the unadapted model's words for each piece


def write_cache(
    whisper: Whisper, speech: Iterable[tuple[str, Speech]], folder: Path, threads: int = 1
) -> None:
    """Store utterances under their keys. An hour takes about 200 MB with whisper-base."""

    def hear(batch: list[tuple[str, Speech]]) -> dict[str, Cached]:
        pieces = [whisper.pieces(utterance) for _, utterance in batch]
        heard = map(text_of, whisper.decode([piece] for own in pieces for piece in own))
        return {
            key: Cached(utterance.text, own, list(islice(heard, len(own))))
            for (key, utterance), own in zip(batch, pieces, strict=True)
        }

    folder.mkdir(parents=True, exist_ok=True)
    index, rest = {}, iter(speech)
    with (folder / STATES).open("wb") as file:
        for batch in ordered_map(hear, iter(lambda: list(islice(rest, BATCH)), []), threads):
            for key, (text, pieces, heard) in batch.items():
                places = []
                for start, end, states in pieces:
                    places.append((start, end, file.tell(), states.shape))
                    file.write(states.tobytes())
                index[key] = text, places, heard
    write_json(folder / INDEX, index)


def read_cache(*folders: Path) -> dict[str, Cached]:
    """The states stay on disk until they are used."""
    cached = {}
    for folder in folders:
        stored = np.memmap(folder / STATES, mode="r") if (folder / STATES).stat().st_size else None
        for key, (text, places, heard) in read_json(folder / INDEX).items():
            pieces = [
                Piece(start, end, np.ndarray(shape, np.float16, stored, at))
                for start, end, at, shape in places
            ]
            cached[key] = Cached(text, pieces, heard)
    return cached
