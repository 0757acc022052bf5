"""The findings that the report shows, and the words that illustrate each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from accent.files import digest
from accent.report.findings import SIGNIFICANT, Findings, Row

AN_ACCENT, IN_ALL = 4, 60  # findings
EXAMPLES = 3  # of the accent, and as many of others
KEPT_SPEAKERS = 30  # of an accent for a word, to choose from


class Example(NamedTuple):
    word: str
    accent: str
    speaker: str
    id: str
    start: float  # in the recording
    end: float


def shown_findings(run: Findings) -> list[Row]:
    """Each accent's surest, of those that are more than chance."""
    counts, ranked = Counter[str](), []
    for row in (row for row in run.table("distinctive") if float(row["p"]) < SIGNIFICANT):
        counts[row["accent"]] += 1
        ranked += [(counts[row["accent"]], row)] * (counts[row["accent"]] <= AN_ACCENT)
    kept = sorted(ranked, key=lambda pair: pair[0])[:IN_ALL]
    return sorted((row for _, row in kept), key=lambda row: row["accent"])


def examples(findings: Sequence[Row], tokens: Iterable[Row], seed: int) -> list[list[Example]]:
    """For each finding, the accent's own and then others'. Speakers are drawn by lot."""
    phones = [row["phone"].partition(" (")[0] for row in findings]
    said: dict[str, dict[str, dict[str, dict[str, Example]]]] = {
        phone: defaultdict(lambda: defaultdict(dict)) for phone in phones
    }
    for it in (token for token in tokens if token["phone"] in said):
        if len(speakers := said[it["phone"]][it["word"]][it["accent"]]) < KEPT_SPEAKERS:
            times = float(it["word_start"]), float(it["word_end"])
            speakers.setdefault(
                it["speaker"], Example(it["word"], it["accent"], it["speaker"], it["id"], *times)
            )

    def drawn(own: Iterable[Example]) -> list[Example]:
        return sorted(own, key=lambda it: digest([seed, it.word, it.speaker]))

    def of(row: Row, words: dict[str, dict[str, dict[str, Example]]]) -> list[Example]:
        def worth(word: str) -> tuple[int, int, int]:
            own = len(words[word].get(row["accent"], ()))
            return min(own, EXAMPLES, sum(map(len, words[word].values())) - own), own, len(word)

        accents = words[row["word"] or max(sorted(words), key=worth, default="")]
        turns = [
            (turn, it)
            for name, own in accents.items()
            if name != row["accent"]
            for turn, it in enumerate(drawn(own.values()))
        ]
        others = sorted(turns, key=lambda pair: (pair[0], digest([seed, pair[1].word, pair[1].speaker])))
        return [
            *drawn(accents.get(row["accent"], {}).values())[:EXAMPLES],
            *(it for _, it in others[:EXAMPLES]),
        ]

    return [of(row, said[phone]) for row, phone in zip(findings, phones, strict=True)]
