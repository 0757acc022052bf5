"""What can be learnt about recordings without decoding them."""

import contextlib
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.corpus.audio import MAX_HOURS, MIN_RATE, UNKNOWN_SIZE, BadAudio, opened
from accent.corpus.rows import Row, grouped, stop

HEADERS = 3000  # a header takes 0.2 ms, so those of a larger corpus are sampled
BYTES_PER_SECOND = 32000  # a guess for audio with no readable header


def named_files(command: str, folder: str | Path) -> list[str]:
    """The files on which a command's output depends, as far as its words tell."""
    with contextlib.suppress(ValueError):
        paths = [str(Path(folder, word)) for word in shlex.split(command)]
        return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113
    return []


def _stat(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _header(path: str) -> tuple[int, float] | None:
    with contextlib.suppress(OSError, BadAudio), Path(path).open("rb") as file, opened(file) as sound:
        if sound.samplerate >= MIN_RATE and 0 < sound.frames < UNKNOWN_SIZE * 2:
            return sound.samplerate, sound.frames / sound.samplerate
    return None


def probe(rows: Sequence[Row]) -> set[int]:
    """Fill in each row's `stamp` and estimated `seconds`, and return the sample rates seen."""
    speakers = grouped(rows, "speaker")
    rates, too_long = set(), []
    for own in speakers.values():
        sizes, sources = {}, []
        for row in own:
            paths = named_files(row.recipe, row.path) if row.recipe else [row.path]
            stats = {path: _stat(path) for path in paths}
            row.stamp = str(list(stats.values()))
            sources.append(next(reversed(stats), ""))
            sizes[sources[-1]] = stats.get(sources[-1], (0, 0))[0]
        files = sorted((path for path in sizes if sizes[path]), key=lambda path: (-sizes[path], path))
        picks = np.linspace(0, len(files) - 1, min(len(files), max(2, HEADERS // len(speakers))))
        headers = {files[at]: header for at in picks.round().astype(int) if (header := _header(files[at]))}
        seconds = {path: length for path, (_, length) in headers.items()}
        pace = (
            sum(seconds.values()) / sum(sizes[path] for path in seconds) if seconds else 1 / BYTES_PER_SECOND
        )
        for row, path in zip(own, sources, strict=True):
            row.seconds = max(0.0, (row.end or seconds.get(path, sizes[path] * pace)) - row.start)
            if path in headers and not row.recipe:
                rates.add(headers[path][0])
            if seconds.get(path, 0) > MAX_HOURS * 3600 and not row.skippable:
                too_long.append(
                    f"{row.place}: {path} is longer than {MAX_HOURS} hours, which is the limit. Split it."
                )
    stop(too_long)
    return rates
