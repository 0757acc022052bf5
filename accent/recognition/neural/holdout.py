"""Training rows split in two, so that an adapter is judged on speakers and sentences that it never heard."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from accent.corpus.repeats import repeats
from accent.files import digest
from accent.recognition.neural.cache import Cached
from accent.recognition.neural.style import bare

HELD_SHARE = 0.15
LEAST_SPEAKERS, MOST_SPEAKERS = 2, 30  # held out of an accent
LEAST_SENTENCES = 5


class Example(NamedTuple):
    speaker: str  # or the group, where several speakers must stay on one side
    accent: str
    utterance: Cached

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, map(bare, self.utterance.text.split())))


class Split(NamedTuple):
    """Numbers of examples. One in neither list has its speaker on one side and its sentence on the other."""

    fit: list[int]
    check: list[int]


def _drawn(names: Iterable[str], least: int, seed: int) -> list[str]:
    """The held share of `names`, and `least` if that is no more than half."""
    shuffled = sorted(names, key=lambda name: digest([seed, name]))
    return shuffled[: min(max(least, math.ceil(HELD_SHARE * len(shuffled))), len(shuffled) // 2)]


def hold_out(examples: Sequence[Example], seed: int = 0) -> Split:
    """One split for all of a fold's adapters, so that any mix of them can be judged."""
    speakers = defaultdict(set)
    for example in examples:
        speakers[example.accent].add(example.speaker)
    held = {name for own in speakers.values() for name in _drawn(own, LEAST_SPEAKERS, seed)[:MOST_SPEAKERS]}
    rows = [(at, own.speaker in held, own.sentence) for at, own in enumerate(examples) if own.sentence]
    checked, fitted = ({text for _, out, text in rows if out == side} for side in (True, False))
    unheard = (checked - fitted).union(_drawn(checked & fitted, LEAST_SENTENCES, seed))
    fit = [at for at, out, text in rows if not out and text not in unheard]
    check = [at for at, out, text in rows if out and text in unheard]
    # Readings of one passage may each be written down a little differently.
    said = [[(side, examples[at].utterance.text) for at in own] for side, own in enumerate((check, fit))]
    return Split(list(compress(fit, ~repeats(*said)[1])), check)


def shortfall(fit: Sequence[Example], check: Sequence[Example]) -> str:
    """Why these cannot show that an adapter helps, if they cannot.

    An adapter learns a few sentences by heart and then mishears others, which a check on one more sentence
    would often miss. So a corpus with one passage gets no adapter, and spends no time on one.
    """
    if 0 < len({example.speaker for example in check}) < LEAST_SPEAKERS:
        return f"fewer than {LEAST_SPEAKERS} speakers can be held out to check an adapter"
    if min(len({example.sentence for example in side}) for side in (fit, check)) < LEAST_SENTENCES:
        return (
            f"an adapter needs {LEAST_SENTENCES} different sentences to learn from, and {LEAST_SENTENCES} "
            "others by other speakers to be checked on"
        )
    return ""
