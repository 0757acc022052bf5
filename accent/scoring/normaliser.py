"""The words that are compared: the same for every spelling of what was said."""

import functools
import re
from collections.abc import Callable
from itertools import groupby

from whisper_normalizer.english import EnglishTextNormalizer

from accent.corpus.numbers import SCALES
from accent.corpus.text import UNSPACED, normalise, spoken

LATIN = re.compile("[\0-\u024f\u1e00-\u1eff]+")
WHISPER = EnglishTextNormalizer(compat="whisper")  # the package's own rules change with its version
WHISPER.standardize_spellings.mapping |= {
    "archaeology": "archeology",
    "flyer": "flier",
}  # faults of its table
# Spellings that Whisper's rules leave apart.
SAME = {"cannot": "can not", "ok": "okay", "o k": "okay", "alright": "all right", "per cent": "percent"}
SAME |= {"e mail": "email", "p m": "pm", "a m": "am"} | {f"a {scale}": f"one {scale}" for scale in SCALES}
VARIANT = re.compile(rf"(?<!\S)(?:{'|'.join(SAME)})(?!\S)")
# The words that Whisper's rules read together with a neighbour. "and" matters only beside one of them.
BOUND = WHISPER.standardize_numbers.words - {"and"} | {"half", "been", "gone", "done", "got"}
_alone = functools.lru_cache(1 << 18)(WHISPER)


def english(words: list[str]) -> str:
    """Whisper's rules on spoken words. Most sentences can take them a word at a time, which is cached."""
    if BOUND.isdisjoint(words):
        text = " ".join(" ".join(map(_alone, words)).split())
        if not re.search(r"\d", text) and BOUND.isdisjoint(text.split()):
            return text
    return " ".join(WHISPER(" ".join(words)).split())


def _standard(text: str, language: str) -> str:
    # Starting from the spoken form means that a recogniser which says it can never be wrong.
    text = " ".join(spoken(text, language))
    text = VARIANT.sub(lambda found: SAME[found[0]], text) if language == "en" else text
    if text.isascii():
        return english(text.split()) if language == "en" else text
    # Whisper's rules would strip the vowel signs of other scripts.
    runs = groupby(UNSPACED.sub(r" \g<0> ", text).split(), lambda word: bool(LATIN.fullmatch(word)))
    parts = (english(list(run)) if latin and language == "en" else " ".join(run) for latin, run in runs)
    return " ".join(filter(None, parts))


def normaliser(name: str, language: str) -> Callable[[str], str]:
    """From a text to its words between single spaces. `language` is as `language_of` gives it."""
    rules = (
        (lambda text: " ".join(normalise(text)))
        if name == "plain"
        else lambda text: _standard(text, language)
    )
    return functools.lru_cache(1 << 16)(rules)
