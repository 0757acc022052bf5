"""The tables that people read, as text cells."""

from accent.report.findings import Findings, decimals, estimate
from accent.report.names import system_title
from accent.report.phonetics.examples import shown_findings
from accent.report.sheet import Sheet

PAPER_ROWS = {
    "/nca-1nn": "Neighbourhood components, nearest neighbour (row 6)",
    "/sda-svm": "Semi-supervised discriminants, support vectors (row 7)",
    "/lda-lda": "Linear discriminants (row 8)",
    "/rlda-lda": "Regularised discriminants (row 9)",
    "/sda-lda": "Semi-supervised discriminants (row 10)",
    "/lda+sda": "Linear and semi-supervised (row 11)",
    "/lda+sda+nca": "Those and neighbourhood components (row 12)",
    "": "All systems",
}


def corpus(run: Findings) -> Sheet:
    found = run.table("corpus")
    rows = [[*list(row.values())[:-1], decimals(row["minutes"])] for row in found]
    return Sheet("The corpus.", list(found[0]) if found else [], rows)


def accuracy(run: Findings) -> Sheet:
    places = {"balanced": 1, "per_speaker": 1, "inner": 1, "log_loss": 2, "calibration_error": 3}
    rows = [
        [
            system_title(row["system"]),
            estimate(row),
            *(decimals(row[name], count) for name, count in places.items()),
        ]
        for row in run.headlines + run.table("accuracy", system="control-silence")
    ]
    header = ["system", "accuracy", "balanced", "speakers", "inner", "log loss", "calib. error"]
    return Sheet("Accent identification, in percent, with 95% intervals over speakers.", header, rows)


def votes(run: Findings) -> Sheet:
    """The first paper's Table 1."""
    found = {row["system"]: estimate(row) for row in run.table("accuracy")}
    protocols = {"picked on training": "ivector/vote", "picked on test": "ivector-test-selected"}
    if "ivector-loso" in found:
        protocols["one speaker left out"] = "ivector-loso-test-selected"
    if "ivector" in found:
        found["ivector/vote"] = found["ivector"]
    rows = [
        [label, *(found.get(name + group, "") for name in protocols.values())]
        for group, label in PAPER_ROWS.items()
    ]
    caption = (
        "Accuracy of majority votes, with their rows in the first paper's Table 1. Only the first column "
        "holds for new speakers: in the rest, test results pick the voters and SDA sees test vectors."
    )
    return Sheet(caption, ["voters", *protocols], [row for row in rows if row[1]])


def comparisons(run: Findings) -> Sheet:
    rows = [
        [
            system_title(row["first"]),
            system_title(row["second"]),
            estimate(row, "difference"),
            row["p"],
            row["p_mcnemar"],
        ]
        for row in run.table("comparisons")
        if row["first"].startswith("fused") and "/" not in row["first"]
    ]
    caption = (
        "Differences in accuracy, with a paired permutation test over speakers and McNemar's over utterances."
    )
    return Sheet(caption, ["first", "second", "difference", "p", "McNemar's p"], rows)


def wer(run: Findings, described: bool = True) -> Sheet:
    """The second paper's Table 2."""
    conditions, rows = {row["condition"]: row for row in run.table("conditions")}, []
    for row in run.table("wer", accent="all"):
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
            f"{float(row['p']):.2g}",
        ]
        for row in run.table("wer_tests")
    ]
    caption = "Differences in word error, in points, with a paired permutation test over speakers."
    return Sheet(caption, ["condition", "against", "difference", "p"], rows)


def distinctive(run: Findings) -> Sheet:
    found = shown_findings(run)
    caption = "What most surely sets each accent apart, beyond chance. The effect is Cohen's d."
    return Sheet(caption, list(found[0]) if found else [], [list(row.values()) for row in found])


def unknown(run: Findings) -> Sheet:
    rows = [
        [
            row["accent"],
            decimals(row["auroc"], 2),
            decimals(row["rejected"]),
            decimals(row["wrongly_rejected"]),
        ]
        for row in run.table("unknown")
    ]
    caption = (
        "How well an accent is noticed when it is left out of training. The area under the curve is 0.5 "
        "for a guess and 1 for no mistake."
    )
    return Sheet(caption, ["left out", "area", "turned away, %", "others turned away, %"], rows)


TABLES = [corpus, accuracy, votes, comparisons, unknown, wer, wer_tests, distinctive]
