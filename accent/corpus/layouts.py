"""What loaders of folder trees have in common."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from accent.corpus.sheets import read_text
from accent.errors import AccentError

AUDIO = (".wav", ".flac", ".mp3", ".opus", ".ogg", ".oga", ".sph", ".wv1", ".aif", ".aiff")
NOT_WORDS = {
    "sil",
    "sp",
    "!enter",
    "!exit",
    "!sent_start",
    "!sent_end",
    "sent-start",
    "sent-end",
    "<s>",
    "</s>",
}


def find(folder: Path, *endings: str) -> Iterator[Path]:
    """Files whose names end so in any case, through links. Hidden ones and macOS litter are left out."""
    if not folder.is_dir():
        raise AccentError(f"{folder} is not a folder. Give the corpus's folder as `path`.")
    seen = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        seen.add(real := os.path.realpath(parent))
        shown = (name for name in folders if not name.startswith((".", "__MACOSX")))
        folders[:] = sorted(name for name in shown if os.path.realpath(Path(real, name)) not in seen)
        for name in sorted(files):
            if name.lower().endswith(endings) and not name.startswith("."):
                yield Path(parent, name)


def find_one(folder: Path, name: str) -> Path:
    """A corpus's index: the path itself if it is a file, or else the nearest of that name under it."""
    if folder.is_file():
        return folder
    if found := next((file for file in find(folder, name) if file.name.lower() == name), None):
        return found
    raise AccentError(f"There is no {name} under {folder}. Check `path` and `loader`.")


def text_if_any(path: Path) -> str:
    return read_text(path) if path.is_file() else ""


def htk_words(labels: str) -> str:
    """The words of an HTK label file, whose lines are `[start [end]] word [score]`, or plain text."""
    words = []
    for line in labels.partition("///")[0].splitlines():
        timed = (
            re.match(r"\s*\d+\s+(?:\d+\s+)?(\S+)", line)
            if re.match(r"\s*(0\s|\d+\s+\d{4}|\d{5})", line)
            else None
        )
        for word in [timed[1]] if timed else line.split():
            words.append(re.sub(r"""^"(.*)"$""", r"\1", word).replace("\\'", "'"))
    return " ".join(word for word in words if word.lower() not in NOT_WORDS)


class MasterLabels:
    """An HTK master label file, whose entries are found by the end of a recording's path."""

    def __init__(self, path: Path) -> None:
        self.exact: dict[tuple[str, ...], str] = {}
        self.endings: dict[tuple[str, ...], list[str]] = {}
        entries = re.findall(r'^[ \t]*"([^"\n]+)"[ \t]*\n(.*?)^[ \t]*\.[ \t]*$', read_text(path), re.M | re.S)
        if not entries:
            raise AccentError(
                f'{path} has no entries. Each is a line like "*/name.lab", its words, and a dot.'
            )
        for pattern, labels in entries:
            parts = tuple(
                part for part in re.split(r"[/\\]", re.sub(r"\.\w+$", "", pattern)) if part.strip("*.")
            )
            if self.exact.setdefault(parts, htk_words(labels)) != htk_words(labels):
                raise AccentError(
                    f'{path.name}: "{pattern}" has two transcripts. Name their folders in it too.'
                )
            for start in range(len(parts)):
                self.endings.setdefault(parts[start:], []).append(self.exact[parts])

    def text(self, relative: Path) -> str:
        parts = relative.with_suffix("").parts
        if len(longer := self.endings.get(parts, [])) == 1:  # written where the corpus had another home
            return longer[0]
        return next((self.exact[parts[at:]] for at in range(len(parts)) if parts[at:] in self.exact), "")
