"""Spans of speech: (spans, 2) arrays of the seconds at which each starts and ends."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from accent.files import read_merged

MARGIN, SHORT_PAUSE = 0.1, 0.3  # seconds


def seconds_of(spans: np.ndarray, start: float = 0, end: float = np.inf) -> float:
    """Of speech between two times."""
    return float(np.diff(spans.clip(start, end)).sum())


def spoken_part(spans: np.ndarray, length: int, rate: int) -> slice:
    """The samples from just before the first span to just after the last. A short pause is left in place."""
    first, last = (spans[0, 0], spans[-1, 1]) if len(spans) else (0, length / rate)
    return slice(
        round((first - MARGIN) * rate) if first > SHORT_PAUSE else 0,
        round((last + MARGIN) * rate) if length / rate - last > SHORT_PAUSE else length,
    )


def load_spans(paths: Iterable[Path]) -> dict[str, np.ndarray]:
    return {key: np.reshape(spans, (-1, 2)) for key, spans in read_merged(paths).items()}
