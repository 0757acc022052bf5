"""The tables of word error: by condition and accent, and where it arises."""

from collections.abc import Iterator

from accent.report.findings import Findings, Row, decimals, estimate
from accent.report.sheet import Sheet
from accent.report.word_error import featured, is_real, p_text
from accent.scoring.scored import EVERYONE, UNLABELLED
from accent.scoring.wer import GAP

ACCENTS, WORDS, WORST = 40, 5, 5  # shown of each; the result files have more


def shown_accents(run: Findings) -> list[str]:
    """Those with most words, from the first system's best to its worst, and then the unlabelled."""
    rows = [row for name in featured(run)[:1] for row in run.table("wer", condition=name)[1:]]
    rows = sorted(rows, key=lambda row: -int(row.get("words", 0)))[:ACCENTS]
    return [
        row["accent"]
        for row in sorted(rows, key=lambda row: (row["accent"] == UNLABELLED, float(row["wer"])))
    ]


def _rates(run: Findings, rates: list[Row], tests: list[Row], keys: list[str], order: list[tuple]) -> Sheet:
    def key(row: Row) -> tuple:
        return row["condition"], *(row[name] for name in keys)

    names, found, real = (
        featured(run),
        {key(row): row for row in rates},
        set(map(key, filter(is_real, tests))),
    )
    rows = [
        [*label, found[names[0], *label].get("speakers", "")]
        + ["* " * ((name, *label) in real) + estimate(found[name, *label], "wer") for name in names]
        for label in order
    ]
    caption = f"Word error by {keys[0]}, in percent, with 95% intervals."
    return Sheet(
        f"{caption} A star marks a gap that is more than chance.",
        [*keys, "speakers", *map(run.title, names)],
        rows,
    )


def wer(run: Findings, described: bool = True) -> Sheet:
    """The second paper's Table 2."""
    conditions, rows = {row["condition"]: row for row in run.table("conditions")}, []
    for row in run.table("wer", accent=EVERYONE):
        facts = conditions.get(row["condition"], {})
        seconds = decimals(facts.get("own_seconds", ""))
        rows.append(
            [run.title(row["condition"]), estimate(row, "wer"), seconds, facts.get("description", "")]
        )
    if not any(row[2] for row in rows):
        caption = "Word error, in percent, with 95% intervals."
        return Sheet(caption, ["condition", "word error", "recogniser"], [[*row[:2], row[3]] for row in rows])
    caption = "Word error, in percent, with 95% intervals, and the seconds heard of a test speaker."
    header = ["condition", "word error", "seconds", *["recogniser"] * described]
    return Sheet(caption, header, [row[: len(header)] for row in rows])


def wer_tests(run: Findings) -> Sheet:
    rows = [
        [
            run.title(row["condition"]),
            run.title(row["against"]),
            estimate(row, "difference"),
            p_text(row["p"]),
            p_text(row["p_corrected"]),
        ]
        for row in run.table("wer_tests")
    ]
    caption = "Differences in word error, in points, with a paired permutation test over speakers."
    return Sheet(caption, ["condition", "against", "difference", "p", "corrected p"], rows)


def wer_by_accent(run: Findings) -> Sheet:
    order = [(accent,) for accent in shown_accents(run)]
    return _rates(run, run.table("wer"), run.table("wer_gaps"), ["accent"], order and [(EVERYONE,), *order])


def wer_by(run: Findings) -> Sheet:
    rates = run.table("wer_by")
    order = list(dict.fromkeys((row["column"], row["value"]) for row in rates))
    return _rates(run, rates, run.table("wer_gaps_by"), ["column", "value"], order)


def _real(run: Findings, table: str, columns: list[str], subject: str) -> Sheet:
    names, systems = featured(run), columns[: columns.index("accent")]
    rows = [
        [
            *(run.title(row[name]) if name in systems else row[name] for name in columns),
            estimate(row, "difference"),
            p_text(row["p"]),
        ]
        for row in run.table(table)
        if row["condition"] in names and is_real(row)
    ]
    caption = (
        f"The {subject} that are more than chance, in points, with 95% intervals; negative is better. "
        f"p is corrected for the number of accents. {table}.tsv has the others too."
    )
    return Sheet(caption, [*columns, "difference", "p"], rows)


def wer_gaps(run: Findings) -> Sheet:
    return _real(run, "wer_gaps", ["condition", "accent", "against"], "gaps between accents")


def wer_tests_by_accent(run: Findings) -> Sheet:
    return _real(
        run, "wer_tests_by_accent", ["condition", "against", "accent"], "differences between systems"
    )


def wer_choices(run: Findings) -> Sheet:
    picks: dict[str, list[str]] = {}
    for row in run.table("wer_choices"):
        picks.setdefault(row["accent"], []).append(row["condition"])
    single = set(picks.get(EVERYONE, []))
    rows = [
        [accent, ", ".join(f"{name} ({own.count(name)} of {len(own)} folds)" for name in sorted(set(own)))]
        for accent, own in picks.items()
        if accent == EVERYONE or set(own) - single
    ]
    caption = "The best single system on the other folds' speakers, and the accents that got another."
    return Sheet(caption, ["accent", "system chosen"], rows[:ACCENTS])


def lost_words(run: Findings) -> Sheet:
    words: dict[tuple[str, str], list[str]] = {}
    names, accents = featured(run), shown_accents(run)
    for row in run.table("wer_words"):
        if row["condition"] in names and row["accent"] in accents:
            words.setdefault((row["condition"], row["accent"]), []).append(
                f"{row['word']} ({row['lost']} of {row['said']}; {decimals(row['others_rate'], 0)}%)"
            )
    caption = (
        "The words that each accent loses most: how often, and the share that other accents lose. These are "
        "leads, not tests. wer_words.tsv has more, and what was heard instead."
    )
    rows = [[run.title(name), accent, ", ".join(own[:WORDS])] for (name, accent), own in words.items()]
    return Sheet(caption, ["condition", "accent", "words"], rows)


def _worst(run: Findings, table: str) -> list[Row]:
    rows = run.table(table)
    return [row for name in featured(run) for row in [it for it in rows if it["condition"] == name][:WORST]]


def worst_speakers(run: Findings) -> Sheet:
    rows = [
        [
            run.title(row["condition"]),
            row["speaker"][:24] + "…" * (len(row["speaker"]) > 24),
            row["accent"],
            row["words"],
            decimals(row["wer"]),
        ]
        for row in _worst(run, "wer_speakers")
    ]
    caption = "The worst speakers, allowing for how little some say. wer_speakers.tsv has every speaker."
    return Sheet(caption, ["condition", "speaker", "accent", "words", "word error"], rows)


def worst_utterances(run: Findings) -> Iterator[tuple[Row, list[list[str]]]]:
    """Each with its pairs of words, in which a gap is empty."""
    for row in _worst(run, "wer_utterances"):
        pairs = zip(row["reference"].split(), row["hypothesis"].split(), strict=True)
        yield row, [[word.replace(GAP, "") for word in pair] for pair in pairs]


TABLES = [
    wer,
    wer_tests,
    wer_by_accent,
    wer_gaps,
    wer_by,
    wer_tests_by_accent,
    wer_choices,
    lost_words,
    worst_speakers,
]
