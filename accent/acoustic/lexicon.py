"""Pronunciations, from dictionaries or from espeak-ng, and how they are fitted to a model's phones."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from accent.corpus.text import normalise
from accent.corpus.textfiles import legible_lines
from accent.errors import AccentError

log = logging.getLogger(__name__)
Phones = tuple[str, ...]
Dictionary = dict[str, list[Phones]]

COMMENT = re.compile(r"^\s*(#|;;;).*|\s#\s.*")
# Britfone has a comma after the word, which 1,000 has not. HTK has what to print for it, in square brackets.
ENTRY = re.compile(r'"?(\S+?)(?:\(\d+\))?"?(?:\s*[,;](?!\d{3})\s*|\s+)(?:\[[^\]]*\]\s+)?(\S.*)')
PAUSES = ("sil", "sp")
NUMBER = re.compile(r"\d*\.\d+(e-?\d+)?|[01]")  # probabilities, as in Kaldi's lexiconp.txt and MFA's files
STRESS = re.compile(r"[ˈˌ]|(?<=[A-Za-z])[012]$")
# Alone, "the" or "to" gets its stressed form. Between these words it gets its everyday ones.
CARRIERS = (("see", "fish"), ("see", "eagles"))


def unstressed(phone: str) -> str:
    return STRESS.sub("", phone)


def _entry(line: str) -> tuple[str, Phones] | None:
    entry = ENTRY.fullmatch(line)
    phones = entry[2].strip('",; ').split() if entry else []
    while phones and NUMBER.fullmatch(phones[0]):
        del phones[0]
    if (
        not entry
        or not phones
        or re.search("[,;]", "".join(phones))
        or (phones[0][0] == "[" and normalise(entry[1]))
    ):
        return None
    while phones and phones[-1].lower() in PAUSES:  # HTK's words end in one, and our graphs add their own
        del phones[-1]
    return entry[1], tuple(phones)


def read_dictionaries(paths: Iterable[Path]) -> Dictionary:
    """The entries of files in the format of CMUdict, BEEP, HTK, Kaldi, MFA or Britfone.

    Words are normalised, and spellings that become one word pool their pronunciations.
    """
    found: dict[str, set[Phones]] = defaultdict(set)
    for path in paths:
        lines = [(number, COMMENT.sub("", line).strip()) for number, line in legible_lines(path)]
        if not (lines := [(number, line) for number, line in lines if line.strip(",;")]):
            raise AccentError(f"The dictionary {path} has no entries.")
        unused = []
        for number, line in lines:
            if not (entry := _entry(unicodedata.normalize("NFC", line))):
                raise AccentError(f'{path} line {number}: "{line}" should be a word and then its phones.')
            if len(words := normalise(entry[0])) == 1 and entry[1]:
                found[words[0]].add(entry[1])
            else:
                unused.append(entry[0])
        if unused:
            log.info(
                "%s: left out %d entries that are not one word, such as %s.", path, len(unused), unused[0]
            )
    return {word: sorted(variants) for word, variants in sorted(found.items())}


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
