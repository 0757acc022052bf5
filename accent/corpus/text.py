"""The one text normaliser: it serves the lexicon, the language model, references and hypotheses."""

import functools
import re
import unicodedata

from accent.corpus.table import Table

MARKUP = re.compile(r"\[[^\]]*\]|<[^>]*>|\{[^}]*\}")
APOSTROPHES = "'’‘ʼ`"


@functools.cache
def _kept(character: str) -> str:
    if character in APOSTROPHES:
        return "'"
    kind = unicodedata.category(character)
    return character if kind[0] in "LMN" else "" if kind == "Cf" else " "


def normalise(text: str) -> list[str]:
    """Lower-case words, with no punctuation but inner apostrophes, and no [noise], <tags> or {comments}."""
    # NFKC would turn an acute accent that was typed for an apostrophe into a space and a mark.
    plain = MARKUP.sub(" ", unicodedata.normalize("NFKC", text.replace("´", "'")))
    words = unicodedata.normalize("NFC", "".join(map(_kept, plain.lower()))).split()
    return [stripped for word in words if (stripped := word.strip("'"))]


def transcripts_of(table: Table) -> dict[str, list[str]]:
    """The normalised words of each row that has any, by key."""
    words = {text: normalise(text) for text in set(table["text"])}
    return {
        key: words[text]
        for key, text in zip(table["key"].tolist(), table["text"], strict=True)
        if words[text]
    }
