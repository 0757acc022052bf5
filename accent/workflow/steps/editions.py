"""Clear the way for this run's results."""

from pathlib import Path

from accent.files import checksum, digest
from accent.workflow.ownership import ResultsFolder


def begin(run: str, found: list[Path]) -> None:
    """What decoding `found` is part of the edition: a row that failed once may be read the next time."""
    ResultsFolder().begin([run, digest(list(map(checksum, found)))])
