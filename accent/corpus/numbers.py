"""English numbers, money and times, as they are spoken."""

import re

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


def spelled_out(text: str) -> str:
    """Of text in lower case."""
    return WRITTEN.sub(_said, text.replace("’", "'")).translate(SIGNS)
