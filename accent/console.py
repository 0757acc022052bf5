"""What a run says around Snakemake's own messages."""

import logging
import re
import sys
import threading
from collections.abc import Iterable
from pathlib import Path

from accent.errors import EXPLAINED, KILLED

FAILED_STEP = re.compile(
    r"-m accent\.steps (\S+) .*(?:exit status (\d+)|died with <Signals\.(\w+))", re.DOTALL
)


def plain_failures(record: logging.LogRecord) -> bool:
    """A filter for Snakemake's logger, which would bury a step's message under its encoded command line."""
    if "-m accent.steps" in str(getattr(record, "shellcmd", "")) and "error" in str(
        getattr(record, "event", "")
    ):
        record.shellcmd = None
    if not (failure := FAILED_STEP.search(record.getMessage())):
        return True
    name, status, signal = failure.groups()
    killed = signal == "SIGKILL" or status == "137"
    record.msg, record.args = f"The step {name} {KILLED if killed else 'failed.'}", None
    return status != str(EXPLAINED)


def announce(message: str) -> None:
    if message:
        print(f"\n{message}\n", file=sys.stderr)


def conclude(outputs: Iterable[str]) -> None:
    """End a run with the headline figures among the files that it made or found current."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):  # the scheduler's, which would hold up the exit by a second
            thread.cancel()
    made = [Path(output) for output in outputs]
    if results := [path for path in made if path.parts[0] == "results"]:
        from accent.report.summary import show

        show(Path("results"), results)
    if any(path.name == "ivectors.ark" for path in made):
        print(f"I-vectors: {Path('work/ivector').resolve()}/FOLD/SIZE/DIM/ivectors.ark")
