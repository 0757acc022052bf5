"""New recordings: finding them, their transcripts, and how much speech they hold."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from accent.corpus import layouts
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError

FRAME_SECONDS = 0.03
ABOVE_FLOOR = 4  # 6 dB


def find(places: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files as they are named, and the audio files at any depth in folders."""
    found: list[Path] = []
    for place in map(Path, places):
        if not place.is_dir():
            found.append(place)
            continue
        if not (files := sorted(layouts.find(place, *layouts.AUDIO))):
            raise AccentError(f"{place} holds no audio ({' '.join(layouts.AUDIO)}).")
        found += files
    return found


def read_transcripts(table: Path, recordings: Iterable[Path]) -> dict[Path, str]:
    """The texts of these recordings, from a table of `path` and `text`. Paths start at the table's folder."""
    given, texts = {path.resolve() for path in recordings}, dict[Path, str]()
    for row in read_sheet(table, ["path", "text"]):
        path = (table.parent / row["path"].replace("\\", "/")).resolve()
        if path in given and texts.setdefault(path, row["text"]) != row["text"]:
            raise AccentError(f"{row['place']}: {row['path']} has a second transcript. Give each file one.")
    if not texts:
        raise AccentError(f"{table} names none of the recordings. Its paths start at its own folder.")
    return texts


def speech_seconds(samples: np.ndarray, rate: int) -> float:
    """Time that stands clear of the recording's own noise floor, which steady noise and hum never do."""
    step = round(FRAME_SECONDS * rate)
    frames = samples[: len(samples) // step * step].reshape(-1, step).astype(np.float32)
    power = np.diff(frames, axis=1).var(axis=1)  # the difference keeps rumble from passing for speech
    power = power[power > 4]  # dithered digital silence is no floor
    return FRAME_SECONDS * int((power > ABOVE_FLOOR * np.quantile(power, 0.05)).sum()) if len(power) else 0.0
