"""Text as words: by the plain rules, and as it is spoken, for dictionaries, language models and scoring."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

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

SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
SMALL += [f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")]
TENS = [f"{stem}ty" for stem in ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine")]
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
SHORT_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}
MONEY = {"$": ("dollar", "cent", "cents"), "€": ("euro", "cent", "cents"), "£": ("pound", "penny", "pence")}
SIGNS = str.maketrans({"%": " percent ", "&": " and ", "¢": " cents "})
AMOUNT = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)*|(?<![\w.])\.\d+"
WRITTEN = re.compile(
    r"(?P<minus>(?<!\S)[-−])?(?:"
    rf"(?P<unit>[$€£]) ?(?P<sum>{AMOUNT})(?P<scale>(?: (?:{'|'.join(SCALES)})|{'|'.join(SHORT_SCALES)})\b)?"
    r"|(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?!\d)(?=(?P<half> ?[ap]\.?m\b)?)"
    rf"|(?P<number>{AMOUNT})(?:(?P<ending>st|nd|rd|th|'?s)\b|(?P<after>[$€£])(?!\d))?)",
    re.ASCII,
)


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


def _cardinal(number: int) -> str:
    if number < 20:
        return SMALL[number]
    name, size = next(((name, size) for name, size in SCALES.items() if number >= size), ("", 10))
    many, rest = divmod(number, size)
    head = f"{_cardinal(many)} {name}" if name else TENS[many - 2]
    return f"{head} {_cardinal(rest)}" if rest else head


def _digits(digits: str) -> str:
    return " ".join(SMALL[int(digit)] for digit in digits)


def _amount(written: str) -> str:
    whole, *decimals = written.replace(",", "").split(".")
    counted = whole[:1] > "0" and len(whole) <= (15 if "," in written else 9)
    return " point ".join([_cardinal(int(whole)) if counted else _digits(whole), *map(_digits, decimals)])


def _in_pairs(first: str, second: str, round_: str) -> str:
    """As years and times are read."""
    rest = round_ if second == "00" else f"{'oh ' * (second < '10')}{_cardinal(int(second))}"
    return f"{_cardinal(int(first))} {rest}"


def _money(sign: str, written: str, scale: str) -> str:
    unit, coin, coins = MONEY[sign]
    whole, _, change = written.partition(".")
    if scale or len(change) != 2:
        return f"{_amount(written)} {SHORT_SCALES.get(scale, scale)} {unit}{'s' * (written + scale != '1')}"
    large = _money(sign, whole, "") if whole.strip("0") or change == "00" else ""
    return (
        large if change == "00" else f"{large} {_cardinal(int(change))} {coin if change == '01' else coins}"
    )


def _number(written: str, ending: str) -> str:
    year = re.fullmatch(r"1[1-9]\d\d|20[1-9]\d", written) and ending in ("", "s", "'s")
    *words, last = (_in_pairs(written[:2], written[2:], "hundred") if year else _amount(written)).split()
    if ending.endswith("s"):
        last = "sixes" if last == "six" else re.sub("y$", "ie", last) + "s"
    elif ending:
        last = ORDINALS.get(last, re.sub("y$", "ie", last) + "th")
    return " ".join([*words, last])


def _said(found: re.Match[str]) -> str:
    if found["hour"]:
        words = _in_pairs(found["hour"], found["minute"], "" if found["half"] else "o'clock")
    elif sign := found["unit"] or found["after"]:
        words = _money(sign, found["sum"] or found["number"], found["scale"] or "")
    else:
        words = _number(found["number"], found["ending"] or "")
    return f" {'minus ' * bool(found['minus'])}{words} "


def spoken(text: str, language: str) -> list[str]:
    """The words of `normalise`. If `language` is `en`, numbers, money, times, % and & are spelled out."""
    if language == "en" and re.search("[0-9%&\x80-\U0010ffff]", text):
        text = WRITTEN.sub(_said, _unmarked(text).replace("’", "'")).translate(SIGNS)
    return normalise(text)


def language_of(references: Iterable[str], settings: "ScoringSettings") -> str:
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
