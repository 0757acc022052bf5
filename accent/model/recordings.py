"""New recordings: finding them, what a table says of them, and how much speech they hold."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from accent.corpus.layouts import AUDIO, passed_over, walk
from accent.corpus.notes import reading
from accent.corpus.places import on_disk
from accent.corpus.sheets import names_of, read_sheet
from accent.errors import AccentError

log = logging.getLogger(__name__)
FRAME_SECONDS = 0.03
ABOVE_FLOOR = 4  # 6 dB


def find(places: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files as they are named, and the audio files at any depth in folders. A warning counts the rest."""
    found: list[Path] = []
    for place in (Path(on_disk(os.fspath(place))) for place in places):
        if not place.is_dir():
            found.append(place)
            continue
        entries = dict(walk(place))
        others = {
            path: barred for path, barred in entries.items() if barred or not path.lower().endswith(AUDIO)
        }
        if others:
            log.warning(passed_over(place, others))
        if not (files := sorted(map(Path, entries.keys() - others.keys()))):
            raise AccentError(f"{place} holds no audio ({' '.join(AUDIO)}).")
        found += files
    return found


def read_column(table: Path, recordings: Iterable[Path], name: str, needed: bool = True) -> dict[Path, str]:
    """What a table with a `path` column says of these recordings. Paths start at the table's folder."""
    given, cells = {path.resolve() for path in recordings}, dict[Path, str]()
    with reading() as read:
        for row in read_sheet(table, ["path", *[name] * needed], names_of("path", name)):
            path = Path(on_disk(str(table.parent / row["path"].replace("\\", "/")))).resolve()
            if path in given and cells.setdefault(path, row.get(name, "")) != row.get(name, ""):
                raise AccentError(f"{row['place']}: {row['path']} has a second {name}. Give each file one.")
    if not cells:
        raise AccentError(f"{table} names none of the recordings. Its paths start at its own folder.")
    log.warning("%s It names %d of the %d recordings.", *read.notes, len(cells), len(given))
    return cells


def speech_seconds(samples: np.ndarray, rate: int) -> float:
    """As format-1 models measure it: the time that stands clear of the recording's own noise floor."""
    step = round(FRAME_SECONDS * rate)
    frames = samples[: len(samples) // step * step].reshape(-1, step).astype(np.float32)
    power = np.diff(frames, axis=1).var(axis=1)  # the difference keeps rumble from passing for speech
    power = power[power > 4]  # dithered digital silence is no floor
    return FRAME_SECONDS * int((power > ABOVE_FLOOR * np.quantile(power, 0.05)).sum()) if len(power) else 0.0
