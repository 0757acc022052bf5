"""The saved model's folder: a subfolder a part, and `model.json`, which vouches for every file."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from accent import __version__
from accent.acoustic.extra import share_networks
from accent.corpus.cuts import PieceLength
from accent.corpus.detector import Detector
from accent.errors import AccentError
from accent.files import checksum, digest, read_json, write_json
from accent.model import format_1
from accent.parallel import ordered_map
from accent.recognition.conditions import BEST
from accent.recognition.recogniser import prefix_of, recogniser

FORMAT = 2
LEAST_SECONDS = 0.8  # what the detector finds in about a second of speech
DETECTOR, LANGUAGE = "detector", "language"
INDEX = "model.json"


@dataclass(frozen=True)
class Contents:
    rate: int
    parts: list[str]
    synthetic: bool
    piece_length: PieceLength
    recognisers: list[str]  # the better first
    least_seconds: float  # of speech, below which there is no answer


def least_seconds(training: np.ndarray) -> float:
    """Less for a corpus of single words."""
    return round(min(LEAST_SECONDS, float(np.median(training)) / 4), 1)


def best_first(names: Sequence[str], wer: Sequence[Mapping[str, str]]) -> list[str]:
    """Recognisers by the word error of their saved forms. Unmeasured, a pretrained one goes first."""
    rates = {row["condition"]: float(row["wer"]) for row in wer if row["accent"] == "all"}
    records = {name: recogniser(name) for name in names}
    return sorted(names, key=lambda it: (rates.get(prefix_of(it) + BEST, 0), not records[it].needs_extra))


def write(folder: Path, parts: Mapping[str, Path], contents: Contents) -> None:
    for name, source in parts.items():
        shutil.copytree(
            source, folder / name, ignore=shutil.ignore_patterns(".snakemake*"), copy_function=shutil.copyfile
        )
    Detector.save(folder / DETECTOR)
    share_networks(folder)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    index = {
        "format": FORMAT,
        "written_by": __version__,
        "contents": asdict(contents),
        "sha256": {path.relative_to(folder).as_posix(): checksum(path) for path in files},
    }
    write_json(folder / INDEX, {**index, "seal": digest(index)})


def verify(folder: Path, threads: int = 1) -> Contents:
    """Refuse a folder that is no model, a newer one, or one with any file changed."""
    if not (folder / INDEX).is_file():
        raise AccentError(f"{folder} is not a saved model: it has no {INDEX}. The target `model` writes one.")

    def damaged(what: str) -> AccentError:
        return AccentError(
            f"The model {folder} is damaged: {what}. Copy it again, or rerun the target `model`."
        )

    try:
        index = read_json(folder / INDEX)
        newer = index["format"] > FORMAT
    except ValueError, KeyError, TypeError:
        raise damaged(f"{INDEX} cannot be read") from None
    if newer:
        raise AccentError(
            f"The model {folder} has format {index['format']}, which is newer than the format {FORMAT} that "
            f"accent {__version__} reads. Upgrade accent."
        )
    if index.pop("seal", None) != digest(index):
        raise damaged(f"{INDEX} has changed")
    for name in index["sha256"]:
        if not (folder / name).is_file():
            raise damaged(f"{name} is missing")
    found = ordered_map(checksum, [folder / name for name in index["sha256"]], threads)
    for (name, expected), now in zip(index["sha256"].items(), found, strict=True):
        if now != expected:
            raise damaged(f"{name} has changed")
    contents = index["contents"] if index["format"] > 1 else format_1.contents(**index["contents"])
    return Contents(**contents | {"piece_length": PieceLength(*contents["piece_length"])})
