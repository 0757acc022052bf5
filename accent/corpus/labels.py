"""Transcripts that come as label files: with times, or in HTK's formats."""

import re
from pathlib import Path

from accent.corpus.notes import note
from accent.corpus.places import composed
from accent.corpus.textfiles import read_text
from accent.errors import AccentError

# TIMIT's first and last sample, or the seconds of a label that Audacity exported.
TIMES = re.compile(r"\s*(0\s+\d{4,}\s|\d+\s+\d{5,}\s|\d+[.,]\d+\t\d+[.,]\d+\t)")
NOT_WORDS = {
    "sil",
    "sp",
    "!enter",
    "!exit",
    "!sent_start",
    "!sent_end",
    "sent-start",
    "sent-end",
    "<s>",
    "</s>",
}


def untimed(text: str) -> str:
    """A transcript without the times that open each of its lines, if they do."""
    lines = [line + " " for line in text.split("\n") if line.strip()]
    if (
        not lines
        or not TIMES.match(lines[-1])
        or not all(re.match(r"\s*([\d.,]+\s+){2}", it) for it in lines)
    ):
        return text
    note("Took the two numbers that open each line of some transcripts for times, and not for words.")
    return " ".join(word for line in lines for word in line.split()[2:])


def htk_words(labels: str) -> str:
    """The words of an HTK label file, whose lines are `[start [end]] word [score]`, or plain text."""
    words = []
    for line in labels.partition("///")[0].splitlines():
        timed = (
            re.match(r"\s*\d+\s+(?:\d+\s+)?(\S+)", line)
            if re.match(r"\s*(0\s|\d+\s+\d{4}|\d{5})", line)
            else None
        )
        for word in [timed[1]] if timed else line.split():
            words.append(re.sub(r"""^"(.*)"$""", r"\1", word).replace("\\'", "'"))
    return " ".join(word for word in words if word.lower() not in NOT_WORDS)


class MasterLabels:
    """An HTK master label file, whose entries are found by the end of a recording's path."""

    def __init__(self, path: Path) -> None:
        self.exact: dict[tuple[str, ...], str] = {}
        self.endings: dict[tuple[str, ...], list[str]] = {}
        text = composed(read_text(path))
        entries = re.findall(r'^[ \t]*"([^"\n]+)"[ \t]*\n(.*?)^[ \t]*\.[ \t]*$', text, re.M | re.S)
        if not entries:
            raise AccentError(
                f'{path} has no entries. Each is a line like "*/name.lab", its words, and a dot.'
            )
        for pattern, labels in entries:
            parts = tuple(
                part for part in re.split(r"[/\\]", re.sub(r"\.\w+$", "", pattern)) if part.strip("*.")
            )
            if self.exact.setdefault(parts, htk_words(labels)) != htk_words(labels):
                raise AccentError(
                    f'{path.name}: "{pattern}" has two transcripts. Name their folders in it too.'
                )
            for start in range(len(parts)):
                self.endings.setdefault(parts[start:], []).append(self.exact[parts])

    def text(self, relative: Path) -> str:
        parts = Path(composed(relative)).with_suffix("").parts
        if len(longer := self.endings.get(parts, [])) == 1:  # written where the corpus had another home
            return longer[0]
        return next((self.exact[parts[at:]] for at in range(len(parts)) if parts[at:] in self.exact), "")
