"""Timed segments: found from the decoder's attention."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from accent.recognition.subtitles import LINE, Segment

SENTENCE_ENDS = tuple(".?!。？！؟।")
CLAUSE_ENDS = tuple(",;:，、،")
PAUSE_SECONDS = 1.5
LEAD_SECONDS, LAG_SECONDS = 0.3, 0.4  # attention peaks inside a word


def peaks(attention: np.ndarray) -> np.ndarray:
    """For (tokens, frames), the likeliest frame of each token, such that none comes before the last one's."""
    totals = np.log(attention + 1e-9)
    for token in range(1, len(totals)):
        totals[token] += np.maximum.accumulate(totals[token - 1])
    frames = [totals.shape[1] - 1]
    for row in totals[::-1]:
        frames.append(int(row[: frames[-1] + 1].argmax()))
    return np.array(frames[:0:-1])


def segments(
    tokens: Sequence[int], times: np.ndarray, start: float, end: float, spell: Callable[[Sequence[int]], str]
) -> list[Segment]:
    """A piece's tokens, which were heard at `times`, cut after sentences, at pauses, and to fit a screen."""
    spelt = [spell([token]) for token in tokens]
    spoken = [at for at, text in enumerate(spelt) if any(c.isalnum() or c == "\ufffd" for c in text)]
    if not spoken:
        return []
    edges, spans = [0], [[times[spoken[0]]] * 2]
    for last, at in pairwise(spoken):
        so_far = spell(tokens[edges[-1] : at]).strip()
        between_words = spelt[at].startswith(" ") or (at > last + 1 and not spelt[at - 1].isascii())
        if between_words and (
            (so_far.endswith(SENTENCE_ENDS) and len(so_far) > len("Mrs."))
            or len(so_far) > (LINE if so_far.endswith(CLAUSE_ENDS) else 1.6 * LINE)
            or times[at] - times[last] > PAUSE_SECONDS
        ):
            edges.append(at)
            spans.append([times[at]] * 2)
        spans[-1][1] = times[at]
    limits = [start, *((before[1] + after[0]) / 2 for before, after in pairwise(spans)), end]
    return [
        Segment(
            round(float(max(earliest, first - LEAD_SECONDS)), 3),
            round(float(min(latest, final + LAG_SECONDS)), 3),
            " ".join(spell(tokens[slice(*own)]).split()),
        )
        for (first, final), (earliest, latest), own in zip(
            spans, pairwise(limits), pairwise([*edges, len(tokens)]), strict=True
        )
    ]
