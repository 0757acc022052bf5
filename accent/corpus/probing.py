"""What can be learnt about recordings without decoding them."""

import contextlib
import functools
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from accent import __version__
from accent.corpus.audio import MAX_HOURS, MIN_RATE
from accent.corpus.media import HEADER_ONLY, BadAudio, opened, recorded_rate, stated_seconds
from accent.corpus.places import bytes_at, in_archive, on_disk
from accent.corpus.rows import Row, grouped
from accent.errors import stop
from accent.files import digest, read_json, replace_json

HEADERS = 3000  # a header takes 0.2 ms, so those of a larger corpus are sampled
BYTES_PER_SECOND = 32000  # a guess for audio with no readable header
BEFORE_PROGRAM = re.compile(r"\w+=.*|-.*|\d+|env|exec|command|nice|nohup|time|timeout")


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    with contextlib.suppress(ValueError):
        return list(lexer)
    return []


def named_files(command: str, folder: str | Path) -> list[str]:
    """The files on which a command's output depends, as far as its words tell."""
    paths = [in_archive(on_disk(str(Path(folder, word))))[0] for word in _words(command)]
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113


def _programs(command: str, folder: str) -> Iterator[str]:
    """The program that opens each part of a command line."""
    opening = True
    for word in _words(command):
        if re.fullmatch(r"[|&;]+|<?\(", word):
            opening = True
        elif opening and not BEFORE_PROGRAM.fullmatch(word):
            opening = False
            yield str(Path(folder, word)) if "/" in word else word


def _stat(path: str) -> tuple[int, ...]:
    """Size and time. A file that may not be read has a mark too, since `chmod` changes neither."""
    try:
        status = os.stat(path := in_archive(path)[0])  # noqa: PTH116
    except OSError:
        return 0, 0
    return (status.st_size, status.st_mtime_ns) + (() if os.access(path, os.R_OK) else (0,))


def _header(path: str) -> tuple[int, float] | None:
    """The rate, and the length or else 0."""
    with (
        contextlib.suppress(BadAudio),
        bytes_at(path) as data,
        opened(data, **HEADER_ONLY) as (container, stream),
    ):
        if (rate := recorded_rate(stream)) >= MIN_RATE:
            return rate, stated_seconds(container, stream)
    return None


class Headers:
    """What files' headers say. With a `cache`, a file that has not changed is not opened again."""

    def __init__(self, cache: Path | None = None) -> None:
        self.cache = cache
        self.stored, self.used = (dict[str, tuple[int, float] | None]() for _ in range(2))
        with contextlib.suppress(OSError, ValueError):
            self.stored = read_json(cache) if cache else {}

    def __call__(self, path: str, stat: tuple[int, ...]) -> tuple[int, float] | None:
        name = digest([__version__, path, stat])
        self.used[name] = self.stored[name] if name in self.stored else _header(path)
        return self.used[name]

    def save(self) -> None:
        if self.cache and self.cache.parent.exists() and self.used.keys() - self.stored.keys():
            replace_json(self.cache, self.used)


def probe(rows: Sequence[Row], among: int = 0, read: Headers | None = None) -> set[int]:
    """Fill in each row's `stamp` and estimated `seconds`, and return the sample rates seen.

    `among` counts the corpus's speakers, if these rows are of only some.
    """
    speakers, read = grouped(rows, "speaker"), read or Headers()
    rates, too_long, installed = set(), [], functools.cache(shutil.which)
    for own in speakers.values():
        known, sources = {}, []
        for row in own:
            paths = named_files(row.recipe, row.path) if row.recipe else [row.path]
            stats = {path: _stat(path) for path in paths}
            programs = _programs(row.recipe, row.path) if row.recipe else ()
            row.stamp = str([*stats.values(), *(name for name in programs if not installed(name))])
            sources.append(next(reversed(stats), ""))
            known[sources[-1]] = stats.get(sources[-1], (0, 0))
        sizes = {path: stat[0] for path, stat in known.items()}
        files = sorted((path for path in sizes if sizes[path]), key=lambda path: (-sizes[path], path))
        picks = np.linspace(0, len(files) - 1, min(len(files), max(2, HEADERS // (among or len(speakers)))))
        sampled = [files[at] for at in picks.round().astype(int)]
        headers = {it: header for it in sampled if (header := read(it, known[it]))}
        seconds = {path: length for path, (_, length) in headers.items() if length}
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
