"""One answer for a recording that was heard in parts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from accent.identification.fusion.model import probabilities_of
from accent.model.hearing import Answer, Heard

Vectors = dict[str, np.ndarray]  # by family


class Part(NamedTuple):
    answer: Answer
    weight: float  # its seconds of speech
    vectors: Vectors


def recordings(parts: Iterable[tuple[Heard, Vectors]]) -> Iterator[list[Part]]:
    """Each recording's parts, without their audio. Of a file that fails, only the failure counts."""
    own = []
    for heard, vectors in parts:
        own.append(Part(heard.answer, heard.seconds + 1e-6, vectors))
        if not heard.continues:
            yield own[-1:] if heard.answer.failed else own
            own = []


def joined_answer(parts: Sequence[Part]) -> Answer:
    """Fusion is linear, so the mean of log probabilities is what the mean of all pieces' scores gives.

    If most of the speech got no probabilities, the longest such part says why.
    """
    if len(parts) == 1:
        return parts[0].answer
    scored = [part for part in parts if part.answer.probabilities]
    if 2 * sum(part.weight for part in scored) < sum(part.weight for part in parts):
        scored = []
    longest = max(scored or [it for it in parts if not it.answer.probabilities], key=lambda it: it.weight)
    texts = [part.answer.text for part in parts if part.answer.text is not None]
    answer = replace(
        longest.answer,
        text=" ".join(filter(None, texts)) if texts else None,
        segments=[segment for part in parts for segment in part.answer.segments],
    )
    if scored:
        weights = [part.weight for part in scored]
        each = np.log(np.maximum([list(part.answer.probabilities.values()) for part in scored], 1e-300))
        mean = probabilities_of(np.average(each, 0, weights))
        answer.probabilities = dict(zip(answer.probabilities, mean.tolist(), strict=True))
        if answer.familiarity is not None:
            answer.familiarity = float(np.average([it.answer.familiarity or 0 for it in scored], 0, weights))
    return answer


def joined_vectors(parts: Sequence[Part]) -> Vectors:
    known = [part for part in parts if part.vectors]
    return {
        name: np.average([part.vectors[name] for part in known], 0, [part.weight for part in known])
        for name in (known[0].vectors if known else ())
    }
