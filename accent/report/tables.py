"""The tables that people read, as text cells."""

from accent.report.findings import Findings, decimals, estimate
from accent.report.names import system_title
from accent.report.phonetics.examples import shown_findings
from accent.report.sheet import Sheet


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


TABLES = [corpus, accuracy, comparisons, unknown, distinctive]
