"""Small things done to files throughout the package."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any


def digest(value: object) -> str:
    """A short fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def identity(path: Path) -> list[int]:
    """Size and modification time of a file, or of each file under a folder. Empty if it is missing."""
    files = sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]
    stats = [file.stat() for file in files if file.exists()]
    return [number for stat in stats for number in (stat.st_size, stat.st_mtime_ns)]


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_merged(paths: Iterable[Path]) -> dict[str, Any]:
    """What several shards' JSON files hold by key, as one."""
    return {key: value for path in paths for key, value in read_json(path).items()}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value))


def replace_json(path: Path, value: object) -> None:
    """A reader finds the old content or the new, never a part."""
    write_json(unfinished := path.with_suffix(f".{os.getpid()}"), value)
    unfinished.replace(path)


def save_constants(folder: Path, constants: Any) -> None:
    """Keep a dataclass of the constants that a model depends on in the model's folder."""
    write_json(folder / "constants.json", asdict(constants))


def load_constants[Constants](folder: Path, kind: type[Constants]) -> Constants:
    """A field's default is its value in the models that were saved without it, so a default never changes."""
    path = folder / "constants.json"
    return kind(**read_json(path)) if path.exists() else kind()


def link(source: Path, target: Path) -> None:
    """Give a finished file or folder a second home, sharing its bytes where the file system allows."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        for child in source.iterdir():
            if not child.name.startswith(".snakemake"):
                link(child, target / child.name)
        return
    target.unlink(missing_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
