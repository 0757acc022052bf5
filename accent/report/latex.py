"""A sheet as LaTeX tables that need no package, fit the page, and compile under pdflatex."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from anyascii import anyascii

from accent.report.sheet import Sheet

ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        '"': r"\texttt{\char34}",
        "[": "{[}",
        "*": "{*}",
        "`": "{}`",
    },
}
# The phonetic letters that espeak-ng and the common English dictionaries use, in X-SAMPA.
_SPELLINGS = r"""
    æ{ ɐ6 ɑA ɒQ ɔO ə@ ɚ@` ɛE ɜ3 ɝ3` ɨ1 ɪI ʉ} ʊU ʌV ʏY ø2 œ9 ᵻI\ θT ðD ʃS ʒZ ŋN ɹr\ ɾ4 ɡg ɫ5 ɬK ʔ? çC ɲJ ʎL ɣG
    βB ɸp\ ː: ˈ" ˌ% ʰ_h ʲ_j ʷ_w
"""
XSAMPA = {entry[0]: entry[1:] for entry in _SPELLINGS.split()}
ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
MACRO = r"\providecommand{\unicodeor}[2]{\ifdefined\Umathchar #1\else #2\fi}"
# At \footnotesize in the standard classes, a line has room for so many digits, and a page for so many lines.
LINE, GAP, PAGE, LONGEST_WORD = 78.0, 2.0, 44, 12


def _plain(letter: str, phonetic: bool) -> str:
    if letter.isascii():
        return letter if letter.isprintable() else " "
    return XSAMPA[letter] if phonetic and letter in XSAMPA else anyascii(letter) or "?"


def _letter(letter: str, phonetic: bool) -> str:
    """Where pdflatex lacks a letter it gets a spelling in ASCII, and XeLaTeX and LuaLaTeX the letter."""
    if not phonetic and ord(letter) < 0x180 and ACCENTED.fullmatch(unicodedata.normalize("NFD", letter)):
        return letter
    spelled = "".join(ESCAPES.get(it, it) for it in _plain(letter, phonetic))
    return (
        spelled if letter.isascii() or not letter.isprintable() else rf"\unicodeor{{{letter}}}{{{spelled}}}"
    )


def _width(text: str) -> float:
    return sum(
        1.9 if it in "mwMW%@" or it.isupper() else 0.7 if it in " .,()il" else 1.1 for it in anyascii(text)
    )


def _cell(text: str, phonetic: bool = False) -> str:
    """A long word may break after a mark, and failing that anywhere."""
    pieces = re.findall(rf"[^\s/_+]{{1,{LONGEST_WORD - 1}}}[/_+]?|[/_+]|\s", text)
    joined = r"\hspace{0pt}".join("".join(_letter(it, phonetic) for it in piece) for piece in pieces)
    return joined.replace(r"\hspace{0pt} ", " ").replace(r" \hspace{0pt}", " ")


def _groups(least: Sequence[float]) -> Iterator[list[int]]:
    """Columns that fit side by side. Each group repeats the first."""
    group = [0]
    for at in range(1, len(least)):
        if len(group) > 1 and sum(least[it] + GAP for it in (*group, at)) > LINE:
            yield group
            group = [0]
        group.append(at)
    yield group


def _tables(sheet: Sheet) -> Iterator[list[str]]:
    columns = list(zip(sheet.header, *sheet.rows, strict=True))
    least = [
        max(_width(word) for cell in own for word in re.findall(rf"\S{{0,{LONGEST_WORD}}}", cell)) + 1
        for own in columns
    ]
    most = [max(low, *map(_width, own)) for low, own in zip(least, columns, strict=True)]
    phonetic = [name in ("phone", "difference") and "phone" in sheet.header for name in sheet.header]
    numeric = sheet.numeric
    for group in _groups(least):
        spare, wanted = LINE - sum(least[at] + GAP for at in group), sum(most[at] - least[at] for at in group)
        widths = {
            at: least[at] + (most[at] - least[at]) * min(1, max(spare, 0) / (wanted + 1e-9)) for at in group
        }

        def line(cells: Sequence[str], widths: dict[int, float] = widths) -> str:
            sides = (r"\raggedleft " if numeric[at] else r"\raggedright " for at in widths)
            return (
                " & ".join(
                    side + _cell(cells[at], phonetic[at]) for side, at in zip(sides, widths, strict=True)
                )
                + r" \tabularnewline"
            )

        layout = "".join(f"p{{{width / LINE:.3f}\\linewidth}}" for width in widths.values())
        top, end = (
            [rf"\begin{{tabular}}{{@{{}}{layout}@{{}}}}", r"\hline", line(sheet.header), r"\hline"],
            [r"\hline", r"\end{tabular}"],
        )
        lines, used = list[str](), 0.0
        for row in sheet.rows:
            height = max(
                1 if _width(row[at]) <= width else 1 + 1.3 * _width(row[at]) // width
                for at, width in widths.items()
            )
            if lines and used + height > PAGE:
                yield [*top, *lines, *end]
                lines, used = [], 0.0
            lines, used = [*lines, line(row)], used + height
        yield [*top, *lines, *end]


def latex(sheet: Sheet, name: str, note: str = "") -> str:
    """The label is `tab:NAME`. What does not fit goes on in further tables."""
    spelling = " Under pdflatex, phones are in X-SAMPA." * ("phone" in sheet.header)
    lines, caption = (
        [MACRO],
        _cell(anyascii(f"{sheet.caption}{spelling} {note}".strip())).replace(r"\hspace{0pt}", ""),
    )
    for number, table in enumerate(_tables(sheet)):
        label = f"tab:{name.replace('_', '-')}"
        title = rf"\caption{{Table~\ref{{{label}}}, continued.}}" if number else rf"\caption{{{caption}}}"
        lines += [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}", title]
        lines += [rf"\label{{{label}{f'-{number + 1}' * bool(number)}}}", *table, r"\end{table}"]
    return "\n".join([*lines, ""])
