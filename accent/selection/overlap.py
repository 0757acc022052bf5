"""How much of the test text the language model and the adaptation data have seen."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from accent.asr.lm import Gram

Item = tuple[str, Gram]  # a kind, and its words
KINDS = ("words", "bigrams", "utterances")


def items(words: Sequence[str]) -> list[Item]:
    pairs = itertools.pairwise(words)
    return [
        *(("words", (word,)) for word in words),
        *(("bigrams", pair) for pair in pairs),
        ("utterances", tuple(words)),
    ]


def shares_seen(tested: Mapping[str, Sequence[str]], seen: Callable[[str, Item], bool]) -> list[float]:
    """For each of `KINDS`, the share of the test tokens that the model of their utterance's key has seen."""
    found = defaultdict(list)
    for key, words in tested.items():
        for item in items(words):
            found[item[0]].append(seen(key, item))
    return [float(np.mean(found[kind] or np.nan)) for kind in KINDS]


def said_by_others(
    transcripts: Mapping[str, Sequence[str]], keys: Iterable[str], unit: Mapping[str, object]
) -> Callable[[str, Item], bool]:
    """Whether any of `keys` outside an utterance's own unit, such as its fold, has the item."""
    sayers = defaultdict(set)
    for key in keys:
        for item in items(transcripts[key]):
            sayers[item].add(unit[key])
    return lambda key, item: any(sayer != unit[key] for sayer in sayers.get(item, ()))
