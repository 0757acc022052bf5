"""Word error by condition and accent, with intervals and paired tests by speaker."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from accent.asr.wer import Pairs, count, line_up
from accent.corpus.table import Table
from accent.selection.outcomes import Outcome
from accent.statistics import bootstrap_interval, permutation_test, speaker_sums

DESCRIPTIONS = {
    "B0": "the baseline",
    "B1": "adapted to the reference accent",
    "B2": "adapted to the true accent",
    "S0": "unsupervised speaker adaptation",
    "A0": "adapted to the accent that i-vectors identify",
    "A1": "adapted to the accent that phonotactics identify",
    "BS": "the true accent, then speaker adaptation",
    "AS": "the accent that phonotactics identify, then speaker adaptation",
    "pooled": "adapted to all accents",
    "mixed": "adapted to as much speech as B2, from the other accents",
    "best": "accent models mixed by probability, then speaker adaptation; told neither accent nor gender",
    "native": "the baseline on the native test set",
}
COMPARISONS = [
    *((selected, control) for control in ("mixed", "pooled") for selected in ("B2", "A0", "A1")),
    *((selected, other) for other in ("B2", "S0") for selected in ("A0", "A1")),
    ("best", "pooled"),
]
Row = list[object]


def percent(share: float) -> float:
    return round(100 * float(share), 2)


@dataclass(frozen=True)
class Scored:
    """One condition's hypotheses against their references."""

    name: str
    description: str
    outcomes: list[Outcome]
    rows: Table
    hypotheses: list[list[str] | None]
    pairs: list[Pairs]
    counts: np.ndarray  # (rows, 4), as `accent.asr.wer.COUNTS`

    def by_speaker(self, rows: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Errors and reference words."""
        sums = speaker_sums(self.rows["speaker_key"][rows], self.counts[rows])
        return sums[:, 1:].sum(axis=1), sums[:, :3].sum(axis=1)


def score(
    outcomes: Sequence[Outcome], table: Table, references: Mapping[str, list[str]]
) -> dict[str, Scored]:
    """Each condition by name, in the paper's order. S0 on a set of parts is named for its mean length."""
    grouped = defaultdict(list)
    for outcome in outcomes:
        family, _, number = outcome.condition.partition("-")
        grouped[list(DESCRIPTIONS).index(family), int(number or -1)].append(outcome)
    scored: dict[str, Scored] = {}
    for (kind, part_set), own in sorted(grouped.items()):
        name, description = list(DESCRIPTIONS.items())[kind]
        if part_set >= 0:
            name += f"-{np.mean([outcome.own_seconds for outcome in own]):.0f}"
            name += f"-{part_set + 1}" if name in scored else ""
            description += f" on set {part_set + 1} of the speaker's parts"
        heard = {
            key: words for outcome in own for key, words in outcome.hypotheses.items() if key in references
        }
        if keys := sorted(heard):
            pairs = [line_up(references[key], heard[key]) for key in keys]
            counts = np.array([count(lined_up) for lined_up in pairs])
            scored[name] = Scored(
                name, description, own, table.find(keys), [heard[key] for key in keys], pairs, counts
            )
    return scored


def wer_rows(scored: Scored, seed: int) -> Iterator[Row]:
    accents = scored.rows["accent"] if scored.name != "native" else np.array([])
    groups = [(accent, accents == accent) for accent in sorted(set(accents.tolist()))]
    for accent, rows in [("all", np.ones(len(scored.rows), dtype=bool)), *groups]:
        errors, words = scored.by_speaker(rows)
        figures = map(percent, [errors.sum() / words.sum(), *bootstrap_interval(errors, words, seed)])
        yield [scored.name, accent, int(words.sum()), int(errors.sum()), *figures]


def condition_row(scored: Scored, unadapted: Scored) -> Row:
    seconds = np.mean([(outcome.own_seconds, outcome.others_seconds) for outcome in scored.outcomes], axis=0)
    errors, before = scored.counts[:, 1:].sum(axis=0), unadapted.counts[:, 1:].sum()
    reduction = percent(1 - errors.sum() / before) if before and scored.name != "native" else None
    failed = scored.hypotheses.count(None)
    return [scored.name, scored.description, *seconds.round(1).tolist(), *errors.tolist(), failed, reduction]


def comparison_rows(scored: Mapping[str, Scored], seed: int) -> Iterator[Row]:
    for name, against in [*((name, "B0") for name in scored if name != "B0"), *COMPARISONS]:
        if name in scored and against in scored:
            (first, words), (second, _) = scored[name].by_speaker(), scored[against].by_speaker()
            figures = [(first - second).sum() / words.sum(), *bootstrap_interval(first - second, words, seed)]
            yield [
                name,
                against,
                *map(percent, figures),
                float(f"{permutation_test(first, second, seed):.3g}"),
            ]


def backoff_rows(scored: Scored) -> Iterator[Row]:
    cases = Counter((one.fold, one.accent, one.gender, one.backoff) for one in scored.outcomes if one.backoff)
    for (*model, used), speakers in sorted(cases.items()):
        yield [scored.name, *model, speakers, used]
