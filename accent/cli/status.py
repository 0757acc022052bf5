"""How far a long batch of recordings is."""

import sys
import time
from collections.abc import Iterable, Iterator

from accent.workflow.progress import duration

PIPE_SECONDS = 60  # between lines, where there is no terminal to draw on


def counted[Item](items: Iterable[Item], total: int) -> Iterator[Item]:
    """The items as they come. On a terminal, the count is wiped whenever the caller may print."""
    live, began = sys.stderr.isatty() and total > 1, time.monotonic()
    said, waiting = began, iter(items)
    for done in range(total):
        now = time.monotonic()
        line = f"{done:,} of {total:,} recordings" + (
            f", about {duration((now - began) * (total - done) / done)} left" if done else ""
        )
        if live:
            print(line, end="\r", file=sys.stderr, flush=True)
        item = next(waiting)
        if live:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
        elif now - said > PIPE_SECONDS:
            print(line, file=sys.stderr, flush=True)
            said = now
        yield item
