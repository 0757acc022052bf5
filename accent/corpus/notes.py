"""What the user must be told about how files were read. A loader need not pass anything along for it."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from accent.errors import AccentError


@dataclass
class Reading:
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    files: set[str] = field(default_factory=set)  # the text files that were read
    label: str | None = None  # the column that stands for the accent
    labelled: set[Path] = field(default_factory=set)  # the tables that have it


_current: ContextVar[Reading] = ContextVar("reading")


def current() -> Reading:
    return _current.get(Reading())


def note(text: str) -> None:
    if text not in current().notes:
        current().notes.append(text)


@contextlib.contextmanager
def reading() -> Iterator[Reading]:
    """Collect notes, and at the end raise every problem that was put off."""
    token = _current.set(found := Reading())
    try:
        yield found
    finally:
        _current.reset(token)
    if found.problems:
        raise AccentError("\n".join(found.problems))


@contextlib.contextmanager
def put_off() -> Iterator[None]:
    """Go on past a file that cannot be read, so that all such files are listed at once."""
    try:
        yield
    except AccentError as problem:
        _current.get().problems.append(str(problem))
