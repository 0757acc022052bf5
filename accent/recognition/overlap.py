"""How much of the test text the language model and the adaptation data have seen."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence

import numpy as np

from accent.acoustic.lm import Gram
from accent.corpus.table import Table, tested_rows, units_of
from accent.scoring.statistics import percent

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


def overlap_rows(
    table: Table,
    texts: Mapping[str, Sequence[str]],
    listed: Mapping[str, Container[Item]],
    lm_text: str,
    leave_one_out: bool,
) -> Iterator[list[object]]:
    """`listed` has each fold's words and bigrams. `lm_text` is the corpus's: `all`, `training` or none."""
    table = table.find(list(texts))
    fold = dict(zip(texts, map(str, table["fold"]), strict=True))
    tested = {key: texts[key] for key in table["key"][tested_rows(table)].tolist()}
    adapting = table["key"][table["adapt"]].tolist()
    in_training = said_by_others(texts, adapting, fold)

    def in_lm(key: str, item: Item) -> bool:
        if item[0] == "utterances":
            return lm_text == "all" or (bool(lm_text) and in_training(key, item))
        return item in listed[fold[key]]

    unit = dict(zip(texts, units_of(table), strict=True)) if leave_one_out else fold
    for source, seen in (("lm", in_lm), ("adaptation", said_by_others(texts, adapting, unit))):
        yield [source, *map(percent, shares_seen(tested, seen))]
