"""Iterative training that loses at most one pass when it is killed."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path

log = logging.getLogger(__name__)


def run_passes(
    scratch: Path, count: int, start: Callable[[Path], None], advance: Callable[[int, Path, Path], None]
) -> Path:
    """Run `start(new)`, then `advance(number, old, new)` for passes 1 to `count`. Returns the last folder.

    Each call leaves its whole state in the empty folder `new`, which counts only once it is renamed. A
    second call on the same `scratch` goes on from the last finished pass.
    """
    done = max((int(path.name) for path in scratch.glob("[0-9]*")), default=-1)
    if done >= 0:
        log.info("Resuming after pass %d of %d", done, count)
    for number in range(done + 1, count + 1):
        old, new = scratch / str(number - 1), scratch / "unfinished"
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir(parents=True)
        if number == 0:
            start(new)
        else:
            advance(number, old, new)
        new.rename(scratch / str(number))
        shutil.rmtree(old, ignore_errors=True)
    return scratch / str(count)
