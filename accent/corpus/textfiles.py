"""Text files: UTF-8, or UTF-16 with a byte-order mark, with any line ends."""

import contextlib
import gzip
import io
import logging
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import webencodings

from accent.corpus import notes
from accent.errors import AccentError

log = logging.getLogger(__name__)
BLOCK = 1 << 20  # bytes
STRAY_LINES = 20  # with more, it is the whole file that is in another encoding


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    notes.current().files.add(str(path))
    try:
        with cast(IO[bytes], gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")) as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise AccentError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def read_bytes(path: Path) -> bytes:
    with _opened(path) as file:
        return file.read()


def _not_text(path: Path, line: int) -> AccentError:
    return AccentError(f"{path} line {line}: this is not UTF-8 text. Save it as UTF-8 (CSV UTF-8).")


def read_blocks(path: Path, errors: str = "strict") -> Iterator[str]:
    """The text, some whole lines at a time."""
    line, rest, ends = 1, "", io.IncrementalNewlineDecoder(None, translate=True)
    with _opened(path) as file:
        try:
            for block in webencodings.iter_decode(iter(lambda: file.read(BLOCK), b""), "utf-8", errors)[0]:
                whole, end, rest = (rest + ends.decode(block)).rpartition("\n")
                yield _without_nul(path, line, whole + end)
                line += whole.count("\n") + len(end)
        except UnicodeDecodeError as error:
            raise _not_text(path, line + error.object.count(b"\n", 0, error.start)) from None
    yield _without_nul(path, line, (rest + ends.decode("", final=True)).rstrip("\0\x1a"))


def _without_nul(path: Path, line: int, text: str) -> str:
    if "\0" in text:
        line += text.count("\n", 0, text.index("\0"))
        raise AccentError(
            f"{path} line {line}: there is a NUL character, so this is not UTF-8 text. Save it so."
        )
    return text


def read_text(path: Path, errors: str = "strict") -> str:
    return "".join(read_blocks(path, errors))


def read_lines(path: Path) -> Iterator[str]:
    """With their ends, and without holding the file."""
    return (line for block in read_blocks(path) for line in io.StringIO(block))


def legible_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a word list. Published ones have a few in older encodings, which are counted."""
    stray = []
    for number, line in enumerate(read_text(path, "replace").split("\n"), 1):
        if "\ufffd" not in line:
            yield number, line.lstrip("\ufeff")
            continue
        stray.append(number)
        if len(stray) > STRAY_LINES:
            raise _not_text(path, stray[0])
    if stray:
        log.warning("%s: left out %d lines that are not UTF-8, first line %d.", path, len(stray), stray[0])


def read_pairs(path: Path) -> dict[str, str]:
    """Lines of a name and, after white space, its value."""
    pairs: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if words := line.lstrip("\ufeff").split(maxsplit=1):
            if (name := unicodedata.normalize("NFC", words[0])) in pairs:
                raise AccentError(f'{path} line {number}: "{name}" is repeated. Give each name one line.')
            pairs[name] = "".join(words[1:]).strip()
    return pairs
