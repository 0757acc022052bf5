"""Pronunciations, from dictionaries or from espeak-ng, and how they are fitted to a model's phones."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from accent.corpus.sheets import read_text
from accent.corpus.text import normalise
from accent.errors import AccentError

Phones = tuple[str, ...]
Dictionary = dict[str, list[Phones]]

COMMENT = re.compile(r"^\s*(#|;;;).*|\s#\s.*")
ENTRY = re.compile(r'"?(\S+?)(?:\(\d+\))?"?(?:\s*[,;]\s*|\s+)(\S.*)')  # Britfone has a comma after the word
NUMBER = re.compile(r"\d*\.\d+(e-?\d+)?|[01]")  # probabilities, as in Kaldi's lexiconp.txt and MFA's files
STRESS = re.compile(r"[ˈˌ]|(?<=[A-Za-z])[012]$")
# Alone, "the" or "to" gets its stressed form. Between these words it gets its everyday ones.
CARRIERS = (("see", "fish"), ("see", "eagles"))


def unstressed(phone: str) -> str:
    return STRESS.sub("", phone)


def read_dictionaries(paths: Iterable[Path]) -> Dictionary:
    """The entries of files in the format of CMUdict, BEEP, Kaldi, MFA or Britfone, with normalised words."""
    exact: Dictionary = defaultdict(list)
    loose: Dictionary = defaultdict(list)  # "a." says how "a" sounds only if no entry is spelled "a"
    for path in paths:
        lines = unicodedata.normalize("NFC", read_text(path)).splitlines()
        entries = [(number, COMMENT.sub("", line).strip()) for number, line in enumerate(lines, 1)]
        if not (entries := [(number, line) for number, line in entries if line.strip(",;")]):
            raise AccentError(f"The dictionary {path} has no entries.")
        for number, line in entries:
            entry = ENTRY.fullmatch(line)
            phones = entry[2].strip('",; ').split() if entry else []
            while phones and NUMBER.fullmatch(phones[0]):
                del phones[0]
            if not entry or not phones or re.search("[,;]", "".join(phones)):
                raise AccentError(f'{path} line {number}: "{line}" should be a word and then its phones.')
            if len(words := normalise(entry[1])) == 1 and phones not in (["sil"], ["SIL"]):
                (exact if words[0] == entry[1].lower() else loose)[words[0]].append(tuple(phones))
    return {word: sorted(set(variants)) for word, variants in sorted((loose | exact).items())}


def spoken(words: Sequence[str], voice: str) -> Dictionary:
    """How an espeak-ng voice says each word, alone and in running speech."""
    from accent.corpus.espeak import phonemes

    def say(text: str) -> Phones:
        return tuple(unstressed(phone) for word in phonemes(text, voice) for phone in word)

    carriers = [(before, after, say(before), say(after)) for before, after in CARRIERS]
    dictionary = {}
    for word in words:
        variants = {say(word)}
        for before, after, opening, closing in carriers:
            phrase = say(f"{before} {word} {after}")
            if phrase[: len(opening)] == opening and phrase[-len(closing) :] == closing:
                variants.add(phrase[len(opening) : -len(closing)])
        if variants := variants - {()}:
            dictionary[word] = sorted(variants)
    return dictionary


def look_up(words: Iterable[str], dictionary: Dictionary, voice: str | None) -> Dictionary:
    """The dictionary's entry for each word or else, given a voice, espeak-ng's. Other words are left out."""
    wanted = sorted(set(words))
    others = [word for word in wanted if word not in dictionary]
    found = spoken(others, voice) if voice and others else {}
    return found | {word: dictionary[word] for word in wanted if word in dictionary}


def fit(phones: Phones, known: Container[str]) -> Phones:
    """Spell with `known` phones. One that is not among them loses its stress, then splits or loses marks."""
    fitted = []
    for phone in phones:
        rest = phone if phone in known else unstressed(phone)
        while rest:
            size = next((size for size in range(len(rest), 0, -1) if rest[:size] in known), 0)
            fitted += [rest[:size]] if size else []
            rest = rest[size or 1 :]
    return tuple(fitted)
