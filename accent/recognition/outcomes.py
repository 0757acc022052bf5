"""What decoding leaves: a speaker's words in a condition, and how the model came about."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from accent.files import read_json, write_json


@dataclass(frozen=True)
class Outcome:
    condition: str
    texts: dict[str, str | None]  # by key; None where the decode failed
    fold: str = ""
    gender: str = ""
    accent: str = ""  # of the model that was asked for
    others_seconds: float = 0.0
    own_seconds: float = 0.0
    backoff: str = ""


def save_outcomes(path: Path, outcomes: Iterable[Outcome]) -> None:
    write_json(path, [asdict(outcome) for outcome in outcomes])


def load_outcomes(paths: Iterable[Path]) -> list[Outcome]:
    return [Outcome(**fields) for path in paths for fields in read_json(path)]
