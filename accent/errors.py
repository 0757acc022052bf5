"""The one error that users see without a traceback."""

import traceback
from collections.abc import Sequence
from pathlib import Path

SHOWN = 20
KILLED = (
    "was killed, most likely for lack of memory. Run fewer jobs at once "
    "(--resources mem_mb=...) or ask for smaller models, then repeat the command."
)


class AccentError(Exception):
    """A problem that the user can fix. The message names its place and the remedy."""


def stop(problems: Sequence[str]) -> None:
    """Raise all problems at once, if there are any."""
    if problems:
        more = [f"... and {len(problems) - SHOWN} more."] if len(problems) > SHOWN else []
        raise AccentError("\n".join([*problems[:SHOWN], *more]))


def place_in(file: Path, error: Exception) -> str:
    """The line of a user's Python file at which an error arose, if it did."""
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(file)]
    return f"{file} line {lines[-1]}" if lines else ""
