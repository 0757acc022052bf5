"""What a run shows while it works: a few live lines on a terminal, and elsewhere a line a stage."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from accent.errors import KILLED
from accent.workflow import FAILED, QUIET, RUNNING
from accent.workflow.progress import Progress, duration
from accent.workflow.stages import stage_of
from accent.workflow.times import last_line

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

STILL_SECONDS = 600  # so often, a pipe gets a line within a stage too
SHOWN_STAGES = 3


def failure(rule: str, logs: Sequence[str]) -> str:
    """Why a job failed, if its log tells."""
    for log in logs:
        if Path(log + RUNNING).exists():
            return f"{rule} {KILLED}"
        with contextlib.suppress(OSError):
            _, found, message = (
                Path(log).read_text(encoding="utf-8", errors="replace").rpartition(f"{FAILED}\n")
            )
            if found:
                return message.strip()
    return ""


def _step(logs: Sequence[str]) -> str:
    """The last line of a job's log, if it says how far a training is."""
    with contextlib.suppress(OSError, IndexError):
        line = last_line(Path(logs[0]))
        return line if re.search(r": step \d+ of \d+", line) and line.isprintable() else ""
    return ""


class Display:
    """The logger plugin feeds it Snakemake's events, on a thread of its own."""

    wanted = False  # whether that plugin is in use, and was not asked for Snakemake's own output
    progress: Progress | None = None
    live: Live | None = None
    latest = ""  # the stage that stays on show between jobs

    def __init__(self) -> None:
        self.lock, self.ended, self.said = threading.RLock(), threading.Event(), set[str]()

    def begin(self, progress: Progress) -> None:
        if not self.wanted:
            return
        os.environ[QUIET], self.progress = "1", progress
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, markup=False, highlight=False, emoji=False)
            self.live = Live(
                console=console, get_renderable=self._lines, transient=True, refresh_per_second=2
            )
            self.live.start()
        else:
            threading.Thread(target=self._keep_saying, daemon=True).start()

    def end(self) -> None:
        self.ended.set()
        if self.live:
            self.live.stop()

    def _state(self) -> tuple[float, str, list[str]]:
        assert self.progress
        with self.lock:
            (share, left), stages = self.progress.state(), dict[str, str]()
            for job in self.progress.running.values():
                stage = stage_of(job.rule)[0]
                stages[stage] = stages.get(stage) or _step(job.logs)
        lines = [f"{stage} ({step})" if step else stage for stage, step in stages.items()]
        return share, "" if left is None else f", about {duration(left)} left", lines[:SHOWN_STAGES]

    def _lines(self) -> RenderableType:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        (share, left, stages), bar = self._state(), Table.grid(padding=(0, 1))
        bar.add_row(ProgressBar(1, share, width=30), f"{share:.0%} done{left}")
        return Group(*(stages or [self.latest]), bar)

    def _keep_saying(self) -> None:
        while not self.ended.wait(STILL_SECONDS):
            share, left, stages = self._state()
            self.say(f"[{share:4.0%}{left}] {'; '.join(stages)}")

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def started(self, number: int, rule: str, wildcards: Mapping[str, str], logs: Sequence[str]) -> None:
        assert self.progress
        with self.lock:
            self.progress.start(number, rule, wildcards, logs)
        stage = stage_of(rule)[0]
        self.latest = stage if logs else self.latest
        if (
            logs
            and not (self.live or self.ended.is_set() or stage in self.said)
            and self.progress.well_into(stage)
        ):
            self.said.add(stage)
            share, left, _ = self._state()
            self.say(f"[{share:4.0%}{left}] {stage}")

    def finished(self, number: int) -> None:
        assert self.progress
        with self.lock:
            self.progress.finish(number)

    def failed(self, number: int, rule: str, logs: Sequence[str], otherwise: str) -> None:
        """Jobs that fail alike are told of once. `otherwise` is Snakemake's account."""
        self.finished(number)
        if (message := failure(rule, logs) or otherwise) not in self.said:
            self.said.add(message)
            self.say("\n".join(["", message, *(f"The log is {Path(log).absolute()}" for log in logs)]))


DISPLAY = Display()
