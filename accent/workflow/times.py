"""What each job took, which is the last line of its log."""

import os
import re
import resource
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple


class Taken(NamedTuple):
    wall: float
    cpu: float


def closing_line(step: str, seconds: float) -> str:
    """For this process, with the programs that it has run."""
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    cpu, kilobytes = sum(it.ru_utime + it.ru_stime for it in usage), max(it.ru_maxrss for it in usage)
    return f"Finished {step} in {seconds:.2f} s ({cpu:.2f} s of CPU, largest process {kilobytes >> 10} MB)"


def last_line(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 300))
        return file.read().decode(errors="replace").rstrip().rpartition("\n")[2]


def times_by_rule(logs: Path) -> dict[str, list[Taken]]:
    """Of the jobs that have finished. A rule has a log of its name, or a folder of them."""
    times = defaultdict(list)
    for log in filter(Path.is_file, sorted(logs.rglob("*.log"))):
        if found := re.match(r"Finished \S+ in ([\d.]+) s \(([\d.]+) s of CPU", last_line(log)):
            rule = log.relative_to(logs).parts[0].removesuffix(".log")
            times[rule].append(Taken(*map(float, found.groups())))
    return dict(times)
