"""From a recording's name, as a table spells it, to its bytes."""

import contextlib
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from accent.corpus.media import BadAudio, Bytes


def composed(name: str | Path) -> str:
    """An accented letter is one character when it is typed, and two in a name that macOS wrote."""
    return unicodedata.normalize("NFC", str(name))


def on_disk(path: str) -> str:
    """The path with each name composed or decomposed, whichever exists."""
    if path.isascii() or os.path.lexists(path):
        return path
    found = Path()
    for name in Path(path).parts:
        forms = (found / unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
        found = next(filter(os.path.lexists, (found / name, *forms)), found / name)
    return str(found)


def in_archive(path: str) -> tuple[str, int]:
    """The file and the offset that Kaldi's `wav.ark:123` means. Any other path is a file of its own."""
    entry = ":" in path and re.fullmatch(r"(.+):([0-9]{1,18})", path)
    return (on_disk(entry[1]), int(entry[2])) if entry and not os.path.lexists(path) else (path, 0)


@contextlib.contextmanager
def bytes_at(path: str) -> Iterator[Bytes]:
    name, start = in_archive(path)
    try:
        with Path(name).open("rb", buffering=0) as file:
            data = Bytes(file, start)
            if start:  # an entry is a WAV file, and only its own size says where the next begins
                data = Bytes(file, start, min(data.size, 8 + int.from_bytes(data.read(8)[4:], "little")))
            yield data
    except FileNotFoundError:
        raise BadAudio("the file is missing") from None
    except OSError as error:
        raise BadAudio(f"the file cannot be read ({error.strerror})") from None
