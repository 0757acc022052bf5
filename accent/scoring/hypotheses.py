"""The hypothesis table: what a system heard in each utterance. Scoring knows no more of a recogniser."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from accent.files import read_json, write_json


@dataclass(frozen=True)
class Hypotheses:
    system: str
    description: str
    texts: dict[str, str | None]  # by utterance key; None where the decode failed
    baseline: str = ""  # the system against which its reduction of errors is given
    controls: list[str] = field(default_factory=list)  # further systems against which it is tested
    own_seconds: float | None = None  # the mean speech behind its model, from the test speaker
    others_seconds: float | None = None  # and from others
    supplied: bool = False  # a user's system, which is tested against their others and each baseline
    extra: list[str] = field(default_factory=list)  # the names of its hypotheses that fit no reference


def save_hypotheses(path: Path, systems: Iterable[Hypotheses]) -> None:
    write_json(path, [asdict(system) for system in systems])


def load_hypotheses(paths: Iterable[Path]) -> list[Hypotheses]:
    return [Hypotheses(**fields) for path in paths for fields in read_json(path)]
