"""Every aligned phone, timed in its own recording."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from accent.acoustic.alignment import NO_WORD, segment
from accent.acoustic.baseline import Baseline
from accent.acoustic.graphs import Pronunciations
from accent.corpus.table import Speech
from accent.report.phonetics.formants import formants, is_vowel


class Token(NamedTuple):
    word: str
    word_start: float
    word_end: float
    phone: str
    start: float
    end: float
    duration: float
    f1: int | None
    f2: int | None


HEADER = ["recording", "id", "speaker", "accent", *Token._fields]


def tokens(
    baseline: Baseline,
    lexicon: Pronunciations,
    alignment: np.ndarray,
    words: Sequence[str],
    speech: Speech,
    row: Mapping[str, Any],
) -> Iterator[Token]:
    """Of a `row` with a `gender`, whose samples `start` so many seconds into a recording of some `length`."""
    found = segment(baseline, alignment, words, lexicon)
    ids, starts, lengths, owners = (column[found.words != NO_WORD] for column in found)
    phones = [baseline.phones.names[it] for it in ids]
    spans = np.column_stack([starts, starts + lengths]) * baseline.front_end.frame_seconds
    vowels, measured = (np.array([is_vowel(it) for it in phones], bool), np.full((len(ids), 2), np.nan))
    vowels &= ~np.isin(ids, baseline.phones.silences)  # a word with no pronunciation is aligned as noise
    if vowels.any():
        measured[vowels] = formants(speech.samples, speech.rate, spans[vowels], row["gender"])
    times = np.minimum(spans + row["start"], row["length"]).round(3).tolist()
    firsts, lasts = np.searchsorted(owners, owners), np.searchsorted(owners, owners, "right") - 1
    for at, (start, end) in enumerate(times):
        f1, f2 = (None if np.isnan(it) else round(it) for it in measured[at].tolist())
        word = words[owners[at]], times[firsts[at]][0], times[lasts[at]][1]
        yield Token(*word, phones[at], start, end, round(end - start, 3), f1, f2)
