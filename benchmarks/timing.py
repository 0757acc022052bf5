"""Timing a whole `accent` command, and reading what its jobs took."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from accent.workflow.times import times_by_rule

PAPER_GRID = {"ubm_sizes": [128, 256, 512, 1024], "dims": list(range(100, 401, 50))}


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # of the largest single process

    def __str__(self) -> str:
        return f"{self.wall:.1f} s ({self.cpu:.1f} s of CPU, largest process {self.peak_mb:.0f} MB)"


def timed(*command: object, folder: Path | None = None) -> Cost:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, status
        if status:
            output.seek(0)
            sys.exit(output.read().decode()[-4000:])
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def accent(*arguments: object) -> Cost:
    return timed(sys.executable, "-m", "accent", *arguments)


def workflow(folder: Path, config: dict[str, Any], *arguments: str, cores: int = 2) -> Cost:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return accent("run", folder / "config.yaml", "--directory", folder, "--cores", cores, *arguments)


def ivector_config(manifest: Path, **ivector: object) -> dict[str, Any]:
    return {"corpus": {"path": str(manifest.resolve())}, "systems": ["ivector"], "ivector": ivector}


def disk_mb(folder: Path) -> float:
    """Hard links count once."""
    sizes = {(found := path.lstat()).st_ino: found.st_size for path in folder.rglob("*")}
    return sum(sizes.values()) / 1e6


def seconds_by_rule(folder: Path) -> dict[str, float]:
    seconds = {rule: sum(job.cpu for job in jobs) for rule, jobs in times_by_rule(folder / "logs").items()}
    return dict(sorted(seconds.items(), key=lambda pair: -pair[1]))


def cpu_by_rule(folder: Path) -> str:
    return ", ".join(f"{rule} {cpu:.1f}" for rule, cpu in seconds_by_rule(folder).items())


def cpu_seconds() -> float:
    """Used so far by this process and its finished children."""
    return sum(os.times()[:4])
