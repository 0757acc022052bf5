"""Timed text."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

LINE = 42  # characters; a subtitle has two lines


class Segment(NamedTuple):
    start: float
    end: float
    text: str

    def later(self, seconds: float) -> Segment:
        return Segment(round(self.start + seconds, 3), round(self.end + seconds, 3), self.text)


def text_of(segments: Iterable[Segment]) -> str:
    return " ".join(segment.text for segment in segments)


def _clock(seconds: float) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{thousandths:03}"


def srt(segments: Iterable[Segment]) -> str:
    """SubRip text."""
    return "".join(
        f"{number}\n{_clock(start)} --> {_clock(end)}\n{textwrap.fill(text, LINE)}\n\n"
        for number, (start, end, text) in enumerate(segments, 1)
    )
