"""Finding scored sentences in other text, though a reader stumbled or a transcript has no punctuation."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from accent.corpus.text import UNSPACED, spoken

RUN = 7  # words in a row, which two sentences hardly share by chance
SHORTEST = 3  # a sentence of fewer words, such as "Yes.", is repeated only by an utterance that is just that
SHARE, ENOUGH = 0.8, 20  # a sentence is repeated if shared runs cover this share of its words, or so many
FILLERS = {"uh", "um", "er", "erm", "eh", "ah", "hm", "hmm", "mm"}
END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b\w\.[a-z])(?<!\b(?:Mr|Ms|Dr|St))(?<!\bMrs)[.!?…]+["'”’»)]*\s+|[。！？।؟]\s*"""
)
Run = tuple[str, ...]
Spoken = tuple[Hashable, str]  # who said it, as a fold or a speaker, and the text


def sentences(text: str) -> list[str]:
    ends = [0, *(found.end() for found in END.finditer(text)), len(text)]
    return [text[start:end] for start, end in itertools.pairwise(ends) if text[start:end].strip()]


@functools.lru_cache(64)
def _words(text: str) -> Run:
    """The same however numbers are written, and without fillers or words that are said twice over."""
    said = spoken(text if text.isascii() else UNSPACED.sub(r" \g<0> ", text), "en")
    return tuple(word for word, _ in itertools.groupby(it for it in said if it not in FILLERS))


def _runs(text: str) -> Iterator[list[Run]]:
    """For each sentence, its overlapping runs of words. Short ones in a row, as in a word list, are one."""
    groups = itertools.groupby(filter(_words, sentences(text)), lambda it: len(_words(it)) < SHORTEST)
    whole = [(short, it) for short, own in groups for it in (["".join(own)] if short else own)]
    for short, sentence in whole:
        if len(words := _words(sentence)) >= (RUN if short else SHORTEST) or len(whole) == 1:
            yield [words[start : start + RUN] for start in range(max(1, len(words) - RUN + 1))]


def repeats(scored: Sequence[Spoken], others: Sequence[Spoken]) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the `scored` texts with a sentence that another says in `others`, and of those others."""
    runs = {text: list(_runs(text)) for text in {text for _, text in scored}}
    wanted = {run for own in runs.values() for sentence in own for run in sentence}
    lengths = defaultdict(set)
    for run in wanted:
        lengths[run[:SHORTEST]].add(len(run))

    def found_in(text: str) -> set[Run]:
        words = _words(text)
        starts = range(max(1, len(words) - SHORTEST + 1))
        return wanted & {
            words[at : at + size] for at in starts for size in lengths.get(words[at : at + SHORTEST], ())
        }

    found = {text: found_in(text) for text in {text for _, text in others}}
    sayers, scorers, seen = defaultdict(set), defaultdict(set), set()
    for who, text in set(others):
        for run in found[text]:
            sayers[run].add(who)

    def by_another(people: set[Hashable] | None, who: Hashable) -> bool:
        return bool(people) and people != {who}

    for who, text in set(scored):
        for sentence in runs[text]:
            shared = [at for at, run in enumerate(sentence) if by_another(sayers.get(run), who)]
            covered = {at + word for at in shared for word in range(len(sentence[0]))}
            if len(covered) >= min(SHARE * (len(sentence) + len(sentence[0]) - 1), ENOUGH):
                seen.add((who, text))
                for at in shared:
                    scorers[sentence[at]].add(who)
    repeating = {
        (who, text)
        for who, text in set(others)
        if any(by_another(scorers.get(run), who) for run in found[text])
    }
    return np.array([one in seen for one in scored], bool), np.array(
        [one in repeating for one in others], bool
    )
