"""What loaders of folder trees have in common."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from accent.corpus.notes import note, put_off
from accent.corpus.places import composed, on_disk
from accent.corpus.textfiles import read_text
from accent.errors import AccentError

AUDIO = (  # in order of preference, among files of one name
    *(".wav", ".flac", ".sph", ".wv1", ".aif", ".aiff", ".aifc", ".au", ".caf", ".w64", ".wv"),
    *(".mp3", ".opus", ".ogg", ".oga", ".m4a", ".m4b", ".aac", ".amr", ".awb", ".wma", ".mka"),
    *(".webm", ".3gp", ".3gpp", ".mp4", ".m4v", ".mov", ".mkv", ".avi", ".wmv"),
)
# TIMIT's first and last sample, or the seconds of a label that Audacity exported.
TIMES = re.compile(r"\s*(0\s+\d{4,}\s|\d+\s+\d{5,}\s|\d+[.,]\d+\t\d+[.,]\d+\t)")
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


def walk(folder: Path) -> Iterator[tuple[str, str]]:
    """Each file, through links, and each folder that is not entered, with what keeps it from being read."""
    if not folder.is_dir():
        raise AccentError(f"{folder} is not a folder. Give the corpus's folder as `path`.")
    seen, closed = set(), list[OSError]()
    for parent, folders, files in os.walk(folder, onerror=closed.append, followlinks=True):
        seen.add(real := os.path.realpath(parent))
        for name in sorted(files):
            yield f"{parent}/{name}", "hidden" * name.startswith(".")
        skipped = {name: "linked twice" for name in folders if os.path.realpath(Path(real, name)) in seen}
        skipped |= {name: "hidden" for name in folders if name.startswith((".", "__MACOSX"))}
        folders[:] = sorted(set(folders) - set(skipped))
        yield from ((f"{parent}/{name}", skipped[name]) for name in sorted(skipped))
    yield from ((error.filename, "unreadable") for error in closed)


def find(folder: Path, *endings: str) -> Iterator[Path]:
    """Files whose names end so in any case. Hidden ones and macOS litter are left out."""
    return (Path(path) for path, barred in walk(folder) if not barred and path.lower().endswith(endings))


def find_audio(folder: Path) -> list[Path]:
    """The recordings, the preferred formats last, so that these win in a dict by name."""
    return sorted(find(folder, *AUDIO), key=lambda file: -AUDIO.index(file.suffix.lower()))


def passed_over(folder: Path, entries: Mapping[str, str]) -> str:
    """A sentence that counts paths from `walk` by their ending, or by what kept them from being read."""
    kinds: dict[str, list[str]] = {}
    for path, barred in entries.items():
        kinds.setdefault(barred or Path(path).suffix.lower() or "with no ending", []).append(path)
    counts = [
        f"{len(paths)} {kind} ({os.path.relpath(paths[0], folder)}{', ...' * (len(paths) > 1)})"
        for kind, paths in sorted(kinds.items(), key=lambda it: -len(it[1]))
    ]
    return f"Passed over {len(entries)} in {folder}: {', '.join(counts)}."


def find_one(folder: Path, name: str) -> Path:
    """A corpus's index: the path itself if it is a file, or else the nearest of that name under it."""
    if folder.is_file():
        return folder
    if found := next((file for file in find(folder, name) if file.name.lower() == name), None):
        return found
    raise AccentError(f"There is no {name} under {folder}. Check `path` and `loader`.")


def text_if_any(path: Path) -> str:
    """A file that cannot be read is listed with all the others, once the loader is done."""
    if os.path.lexists(found := on_disk(str(path))):
        with put_off():
            return read_text(Path(found))
    return ""


def untimed(text: str) -> str:
    """A transcript without the times that open each of its lines, if they do."""
    lines = [line + " " for line in text.split("\n") if line.strip()]
    if (
        not lines
        or not TIMES.match(lines[-1])
        or not all(re.match(r"\s*([\d.,]+\s+){2}", it) for it in lines)
    ):
        return text
    note("Took the two numbers that open each line of some transcripts for times, and not for words.")
    return " ".join(word for line in lines for word in line.split()[2:])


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
        text = composed(read_text(path))
        entries = re.findall(r'^[ \t]*"([^"\n]+)"[ \t]*\n(.*?)^[ \t]*\.[ \t]*$', text, re.M | re.S)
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
        parts = Path(composed(relative)).with_suffix("").parts
        if len(longer := self.endings.get(parts, [])) == 1:  # written where the corpus had another home
            return longer[0]
        return next((self.exact[parts[at:]] for at in range(len(parts)) if parts[at:] in self.exact), "")
