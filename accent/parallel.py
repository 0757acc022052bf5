"""Parallel work whose result does not depend on the number of threads."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor


def ordered_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map` on threads, in order, holding only a few results at a time."""
    if threads <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def blocks(count: int, size: int) -> list[slice]:
    """`range(count)` cut into slices of at most `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def weighed_blocks(weights: Sequence[float], most: float) -> list[slice]:
    """Runs of items that weigh no more than `most` together, unless one does alone."""
    starts, total = [], math.inf
    for place, weight in enumerate(weights):
        if (total := total + weight) > most:
            starts.append(place)
            total = weight
    return [slice(*edges) for edges in itertools.pairwise([*starts, len(weights)])]
