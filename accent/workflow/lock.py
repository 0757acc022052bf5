"""Tell a dead run's lock from a live one's.

Snakemake's lock is a file that outlives `kill -9`. Every run and every job therefore also holds a shared
`flock`, which ends with its process. Whoever can get it exclusively knows that nothing is alive here.
"""

import contextlib
import fcntl
import os
import shutil
import sys
from pathlib import Path

STATE = Path(".snakemake")


def show_alive() -> int:
    """Hold the shared lock until this process ends."""
    STATE.mkdir(exist_ok=True)
    descriptor = os.open(STATE / "alive", os.O_RDWR | os.O_CREAT, 0o666)
    fcntl.flock(descriptor, fcntl.LOCK_SH)
    return descriptor


def clear_dead_lock() -> bool:
    """Returns whether this is known to be the only process at work in the folder."""
    alone = False
    # Where the file system has no flock, nothing is cleared and Snakemake's own lock decides.
    with contextlib.suppress(OSError):
        descriptor = show_alive()
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(STATE / "locks", ignore_errors=True)
            alone = True
        except BlockingIOError:
            print("Another run, or a job of a killed one, is still at work in this folder.", file=sys.stderr)
        fcntl.flock(descriptor, fcntl.LOCK_SH)
    return alone
