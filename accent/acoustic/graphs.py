"""The lexicon as a transducer. Kaldi sees words as numbers, never as text."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from accent.kaldi.process import run

Pronunciations = Mapping[str, Sequence[tuple[int, ...]]]  # a word's variants, as phone ids
SELF_LOOP_SCALE = 0.1
SILENCE_PROBABILITY = 0.5


def numbered(words: Pronunciations) -> dict[str, int]:
    """Each word's label in a transducer. 0 stands for no word."""
    return {word: number for number, word in enumerate(sorted(words), 1)}


def write_lexicon(
    path: Path, lexicon: Pronunciations, silence: int | None, first_marker: int = 0, word_cost: float = 0.0
) -> list[int]:
    """Compile phones to words, with `silence` optional around each word.

    With `first_marker`, labels from there on tell apart words that sound alike or begin another, and pass
    on the language model's back-offs, so that the graph can be determinised. Returns those labels.
    """
    entries = [(label, phones) for word, label in numbered(lexicon).items() for phones in lexicon[word]]
    pause = -math.log(SILENCE_PROBABILITY)
    no_pause = -math.log(1 - SILENCE_PROBABILITY) if silence else 0.0
    start, between, pausing, states = 0, 1, 2, 3
    arcs = [(start, between, 0, 0, no_pause)]
    if silence:
        arcs += [(start, pausing, 0, 0, pause), (pausing, between, silence, 0, 0.0)]
    if first_marker:
        arcs.append((between, between, first_marker, len(lexicon) + 1, 0.0))
    alike = Counter(phones for _, phones in entries)
    beginnings = {phones[:size] for _, phones in entries for size in range(1, len(phones))}
    used: Counter[tuple[int, ...]] = Counter()
    for label, phones in entries:
        if first_marker and (alike[phones] > 1 or phones in beginnings):
            used[phones] += 1
            phones = (*phones, first_marker + used[phones])
        source, output, cost = between, label, word_cost
        for phone in phones[:-1]:
            arcs.append((source, states, phone, output, cost))
            source, output, cost, states = states, 0, 0.0, states + 1
        arcs.append((source, between, phones[-1], output, cost + no_pause))
        if silence:
            arcs.append((source, pausing, phones[-1], output, cost + pause))
    text = "".join(" ".join(map(str, arc)) + "\n" for arc in arcs) + f"{between}\n"
    path.write_bytes(run(["fstcompile"], ["fstarcsort", "--sort_type=olabel"], feed=text.encode()).stdout)
    return list(range(first_marker, first_marker + max(used.values(), default=0) + 1)) if first_marker else []
