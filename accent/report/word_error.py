"""What the word errors say, in plain words. No condition is known here by name."""

from accent.report.findings import SIGNIFICANT, Findings, Row, decimals
from accent.report.statements import text_seen
from accent.scoring.intervals import FEW
from accent.scoring.scored import EVERYONE, UNLABELLED

NAMED = 6  # accents, systems or pairs in one answer; the tables have the rest


def featured(run: Findings) -> list[str]:
    """The conditions that are spelled out: the baselines and users' systems, or else the first."""
    first = [row["condition"] for row in run.table("wer")[:1]]
    return [*run.scoring.get("baselines", []), *run.scoring.get("supplied", [])] or first


def is_real(row: Row, column: str = "p") -> bool:
    return bool(row[column]) and float(row[column]) < SIGNIFICANT


def p_text(p: str) -> str:
    return f"{float(p):.2g}" if p else ""


def _listed(items: list[str]) -> str:
    *others, last = items if len(items) <= NAMED else [*items[:NAMED], f"{len(items) - NAMED} more"]
    return f"{', '.join(others)} and {last}" if others else last


def _points(row: Row) -> str:
    return f"{abs(float(row['difference'])):.1f} points"


def _gaps(tests: list[Row], rates: list[Row], column: str, noun: str) -> str:
    """One sentence on a system's gaps, of which the largest come first."""
    if not any(row["p"] for row in tests):
        return f"There are too few speakers to test gaps by {noun}: each side needs {FEW}."
    wer = {row[column]: decimals(row["wer"]) for row in rates}
    real = sorted(filter(is_real, tests), key=lambda row: -abs(float(row["difference"])))
    against = tests[0]["against"] if tests[0]["against"] in wer else "the rest"
    if against == "the rest" and len(tests) == 2 and real:
        better, worse = sorted(tests, key=lambda row: float(row["difference"]))
        real, against = [worse], better[column]
    clauses = []
    for word, sign in (("worse", 1), ("better", -1)):
        found = [
            f"{row[column]} ({wer[row[column]]}%, by {_points(row)}, p = {p_text(row['p'])})"
            for row in real
            if sign * float(row["difference"]) > 0
        ]
        clauses += [f"{word} on {_listed(found)}"] if found else []
    if not clauses:
        return f"No gap by {noun} is shown to be more than chance."
    opening = "Against" if column == "accent" else f"By {noun}, against"
    level = f" ({wer[against]}%)" if against in wer else ""
    return f"{opening} {against}{level}, it does {', and '.join(clauses)}."


def _system(run: Findings, name: str) -> str:
    total, *rates = run.table("wer", condition=name)
    interval = f" (95% interval {decimals(total['ci_low'])} to {decimals(total['ci_high'])})"
    # Only the Kaldi recogniser, whose conditions have no prefix, takes in the corpus's text before it adapts.
    seen = "" if name in run.scoring.get("supplied", []) or "/" in name else text_seen(run)
    sentences = [
        f"{run.title(name)}{seen} has {decimals(total['wer'])}% word error{interval * bool(total['ci_low'])}."
    ]
    for row in run.table("conditions", condition=name):
        if missing := int(row.get("failed", 0)):
            sentences.append(
                f"That counts as deleted the utterances for which it has no hypothesis: {missing:,}."
            )
    if tests := run.table("wer_gaps", condition=name):
        sentences.append(_gaps(tests, rates, "accent", "accent"))
    for column in dict.fromkeys(row["column"] for row in run.table("wer_gaps_by", condition=name)):
        tests, rates = (run.table(it, condition=name, column=column) for it in ("wer_gaps_by", "wer_by"))
        sentences.append(_gaps(tests, rates, "value", column))
    return " ".join(sentences)


def _pairs(run: Findings) -> list[str]:
    """The best of a user's systems against each other system."""
    wer = {row["condition"]: float(row["wer"]) for row in run.table("wer", accent=EVERYONE)}
    supplied = run.scoring.get("supplied", [])
    best, sentences = min(supplied, key=wer.__getitem__, default=None), []
    for row in run.table("wer_tests"):
        if best in (pair := [row["condition"], row["against"]]):
            lower, higher = pair if float(row["difference"]) <= 0 else pair[::-1]
            evidence = f"{_points(row)}, corrected p = {p_text(row['p_corrected'])}"
            verdict = "is better than" if is_real(row, "p_corrected") else "is not shown to differ from"
            sentences.append(f"{lower} {verdict} {higher} ({evidence}).")
    return sentences[:NAMED]


def _choice(row: Row) -> str:
    verdict = "pays" if float(row["difference"]) < 0 else "does harm"
    return (
        f"Choosing a system by accent {verdict if is_real(row) else 'is not shown to pay'}: on speakers who "
        f"had no part in the choice it gives {decimals(row['by_accent'])}%, and the best single system "
        f"{decimals(row['single'])}% (p = {p_text(row['p'])})."
    )


def answers(run: Findings) -> list[str]:
    """A paragraph a system, and one that compares them."""
    compared = " ".join([*_pairs(run), *map(_choice, run.table("wer_choice"))])
    return [*(_system(run, name) for name in featured(run)[:NAMED]), *[compared] * bool(compared)]


def _rules(record: dict) -> str:
    if record["english_rules"]:
        why = "" if record["language_given"] else "The references look English. "
        return f"{why}Numbers, contractions and British spellings are not errors ({record['english_rules']})."
    plain = "Only case, punctuation and markup are ignored in comparing words."
    if record["normaliser"] == "plain" or record["language_given"]:
        return plain
    return f"The references do not look English; if they are, set the language to en. {plain}"


def notes(run: Findings) -> list[str]:
    """How words were compared, and what was left out or missing."""
    if not run.scoring:
        return []
    first, sentences = featured(run)[0], [_rules(run.scoring)]
    if run.scoring["by_character"]:
        sentences.append("In scripts without spaces, each character counts as a word.")
    for row in run.table("conditions"):
        if row["condition"] in run.scoring["supplied"]:
            sentences.append(
                "{condition}: {failed} hypotheses are missing and {empty} empty, which count as deletions; "
                "{extra} fit no reference.".format_map(row)
            )
    if count := run.scoring["without_words"]:
        sentences.append(f"References that have no words, and are not scored: {count:,} (wer_problems.tsv).")
    if len(run.table("wer", condition=first)) == 1:
        sentences.append("The references have no accents: give them an accent column, or `metadata`.")
    for row in run.table("wer", condition=first, accent=UNLABELLED):
        sentences.append(
            f"Speakers with no accent (empty or NA): {int(row['speakers']):,}. They count in the total, "
            f"are shown as {UNLABELLED}, and are in no gap."
        )
    if few := [row["accent"] for row in run.table("wer_gaps", condition=first) if not row["p"]]:
        sentences.append(f"Too few speakers to test a gap, which takes {FEW} a side: {_listed(few)}.")
    return sentences
