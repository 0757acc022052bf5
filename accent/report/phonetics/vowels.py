"""Each accent's vowels, after each speaker's own vowel space is taken out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from accent.report.phonetics.tokens import Token

HEADER = ["accent", "phone", "f1", "f2", "speakers", "tokens"]
LEAST_SECONDS, LEAST_VOWELS = 0.05, 4


def speaker_medians(accent: str, tokens: Iterable[Token]) -> Iterator[tuple[str, str, float, float, int]]:
    """One speaker's median formants of each vowel, as z-scores among those medians (Lobanov's method)."""
    found = defaultdict(list)
    for token in tokens:
        if token.f1 and token.duration >= LEAST_SECONDS:
            found[token.phone].append((token.f1, token.f2))
    if len(found) >= LEAST_VOWELS:
        medians = np.array([np.median(np.array(own), axis=0) for own in found.values()])
        scores = (medians - medians.mean(axis=0)) / (medians.std(axis=0) + 1e-9)
        yield from (
            (accent, phone, f1, f2, len(found[phone])) for phone, (f1, f2) in zip(found, scores, strict=True)
        )


def vowel_rows(medians: Iterable[tuple[str, str, float, float, int]]) -> list[list[object]]:
    """Under `HEADER`. Every speaker weighs the same."""
    grouped = pd.DataFrame(medians, columns=["accent", "phone", "f1", "f2", "tokens"]).groupby(
        ["accent", "phone"]
    )
    found = grouped.agg(
        f1=("f1", "mean"), f2=("f2", "mean"), speakers=("f1", "size"), tokens=("tokens", "sum")
    )
    return found.round(3).reset_index().to_numpy().tolist()
