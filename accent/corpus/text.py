"""Text as words: by the plain rules, and as it is spoken, for dictionaries, language models and scoring."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from accent.corpus.numbers import spelled_out
from accent.corpus.table import Table

if TYPE_CHECKING:
    from accent.config.scoring import ScoringSettings

MARKUP = re.compile(r"\[[^\]]*\]|<[^>]*>|\{[^}]*\}")
APOSTROPHES = "'’‘ʼ`"
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)
# Common in English and rare in other languages, which "a", "in", "is", "to" and "was" are not.
ENGLISH = re.compile(
    r"\b(?:the|and|of|that|it|you|your|with|this|they|she|his|him|from|were|would|there|their|what|which|not)\b"
)
ENGLISH_SHARE = 0.04


@functools.cache
def _kept(character: str) -> str:
    if character in APOSTROPHES:
        return "'"
    kind = unicodedata.category(character)
    return character if kind[0] in "LMN" else "" if kind == "Cf" else " "


def _unmarked(text: str) -> str:
    # NFKC would turn an acute accent that was typed for an apostrophe into a space and a mark.
    return MARKUP.sub(" ", unicodedata.normalize("NFKC", text.replace("´", "'"))).lower()


def normalise(text: str) -> list[str]:
    """Lower-case words, with no punctuation but inner apostrophes, and no [noise], <tags> or {comments}."""
    words = unicodedata.normalize("NFC", "".join(map(_kept, _unmarked(text)))).split()
    return [stripped for word in words if (stripped := word.strip("'"))]


def spoken(text: str, language: str) -> list[str]:
    """The words of `normalise`. If `language` is `en`, numbers, money, times, % and & are spelled out."""
    if language == "en" and re.search("[0-9%&\x80-\U0010ffff]", text):
        text = spelled_out(_unmarked(text))
    return normalise(text)


def language_of(references: Iterable[str], settings: ScoringSettings) -> str:
    """The language whose rules apply to these texts and to what is scored against them. Empty for none."""
    if settings.normaliser == "plain":
        return ""
    if settings.language:
        return settings.language
    texts = set(references)
    english = sum(len(ENGLISH.findall(text.lower())) for text in texts)
    return "en" if english > ENGLISH_SHARE * sum(len(text.split()) for text in texts) else ""


def transcripts_of(table: Table, language: str = "") -> dict[str, list[str]]:
    """The spoken words of each row that has any, by key."""
    words = {text: spoken(text, language) for text in set(table["text"])}
    return {
        key: words[text]
        for key, text in zip(table["key"].tolist(), table["text"], strict=True)
        if words[text]
    }
