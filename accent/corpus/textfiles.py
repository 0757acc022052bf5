"""Text files: UTF-8, or UTF-16 with a byte-order mark, with any line ends."""

import gzip
import io
import logging
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

import webencodings

from accent.corpus import notes
from accent.errors import AccentError

log = logging.getLogger(__name__)
STRAY_LINES = 20  # with more, it is the whole file that is in another encoding


def read_bytes(path: Path) -> bytes:
    notes.current().files.add(str(path))
    try:
        return gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise AccentError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def _not_text(path: Path, line: int) -> AccentError:
    return AccentError(f"{path} line {line}: this is not UTF-8 text. Save it as UTF-8 (CSV UTF-8).")


def read_text(path: Path, errors: str = "strict") -> str:
    try:
        text, _ = webencodings.decode(read_bytes(path), "utf-8", errors)
    except UnicodeDecodeError as error:
        raise _not_text(path, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text.rstrip("\0"):
        line = text.count("\n", 0, text.index("\0")) + 1
        raise AccentError(
            f"{path} line {line}: there is a NUL character, so this is not UTF-8 text. Save it so."
        )
    return io.StringIO(text.rstrip("\0\x1a"), newline=None).read()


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
