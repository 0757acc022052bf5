"""What loaders of folder trees have in common."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from accent.corpus.notes import put_off
from accent.corpus.places import on_disk
from accent.corpus.textfiles import read_text
from accent.errors import AccentError

AUDIO = (  # in order of preference, among files of one name
    *(".wav", ".flac", ".sph", ".wv1", ".aif", ".aiff", ".aifc", ".au", ".caf", ".w64", ".wv"),
    *(".mp3", ".opus", ".ogg", ".oga", ".m4a", ".m4b", ".aac", ".amr", ".awb", ".wma", ".mka"),
    *(".webm", ".3gp", ".3gpp", ".mp4", ".m4v", ".mov", ".mkv", ".avi", ".wmv"),
)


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
