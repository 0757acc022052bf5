"""The tables that people read, as text cells, with their terminal and LaTeX forms."""

import re
from collections import Counter
from dataclasses import dataclass

from accent.recognition.conditions import BASELINE
from accent.report.findings import Findings, decimals, estimate

LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
}
NUMERIC = re.compile(r"[-+\d.,e ()to*]*")
PAPER_ROWS = {
    "/nca-1nn": "6. NCA, 1-NN",
    "/sda-svm": "7. SDA, SVM",
    "/lda-lda": "8. LDA, LDA",
    "/rlda-lda": "9. R-LDA, LDA",
    "/sda-lda": "10. SDA, LDA",
    "/lda+sda": "11. LDA and SDA",
    "/lda+sda+nca": "12. LDA, SDA and NCA",
    "": "All systems",
}
SHOWN_FEATURES = 4


@dataclass(frozen=True)
class Sheet:
    caption: str
    header: list[str]
    rows: list[list[str]]

    @property
    def numeric(self) -> list[bool]:
        """Which columns are set flush right."""
        return [all(NUMERIC.fullmatch(row[at]) for row in self.rows) for at in range(len(self.header))]

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        layout = "  ".join(
            f"{{:{'<>'[right]}{width}}}" for right, width in zip(self.numeric, widths, strict=True)
        )
        return "".join(f"  {layout.format(*line).rstrip()}\n" for line in lines)

    def latex(self, note: str = "") -> str:
        def line(cells: list[str]) -> str:
            return " & ".join(cell.translate(str.maketrans(LATEX)) for cell in cells)

        columns = "".join("r" if numeric else "l" for numeric in self.numeric)
        lines = [
            r"\begin{table}",
            r"\centering\footnotesize",
            rf"\caption{{{line([f'{self.caption} {note}'.strip()])}}}",
        ]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\hline", rf"{line(self.header)} \\", r"\hline"]
        lines += [rf"{line(row)} \\" for row in self.rows]
        return "\n".join([*lines, r"\hline", r"\end{tabular}", r"\end{table}", ""])


def corpus(run: Findings) -> Sheet:
    rows = [[*list(row.values())[:-1], decimals(row["minutes"])] for row in run.table("corpus")]
    return Sheet("The corpus.", ["accent", "speakers", "female", "male", "utterances", "minutes"], rows)


def accuracy(run: Findings) -> Sheet:
    places = {"balanced": 1, "per_speaker": 1, "inner": 1, "log_loss": 2, "calibration_error": 3}
    rows = [
        [row["system"], estimate(row), *(decimals(row[name], count) for name, count in places.items())]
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
        "Accuracy of majority votes, numbered as in the first paper's Table 1. Only the first column "
        "holds for new speakers: in the rest, test results pick the voters and SDA sees test vectors."
    )
    return Sheet(caption, ["voters", *protocols], [row for row in rows if row[1]])


def comparisons(run: Findings) -> Sheet:
    rows = [
        [row["first"], row["second"], estimate(row, "difference"), row["p"], row["p_mcnemar"]]
        for row in run.table("comparisons")
        if row["first"].startswith("fused") and "/" not in row["first"]
    ]
    caption = (
        "Differences in accuracy, with a paired permutation test over speakers and McNemar's over utterances."
    )
    return Sheet(caption, ["first", "second", "difference", "p", "McNemar's p"], rows)


def wer(run: Findings) -> Sheet:
    """The second paper's Table 2."""
    conditions, rows = {row["condition"]: row for row in run.table("conditions")}, []
    for row in run.table("wer", accent="all"):
        facts = conditions.get(row["condition"], {})
        seconds = decimals(facts.get("own_seconds", ""))
        rows.append([row["condition"], estimate(row, "wer"), seconds, facts.get("description", "")])
    if not any(row[2] for row in rows):
        caption = "Word error, in percent, with 95% intervals."
        return Sheet(caption, ["condition", "word error", "recogniser"], [[*row[:2], row[3]] for row in rows])
    caption = "Word error, in percent, with 95% intervals, and the seconds heard of a test speaker."
    return Sheet(caption, ["condition", "word error", "seconds", "recogniser"], rows)


def wer_tests(run: Findings) -> Sheet:
    supplied = run.scoring.get("supplied", [])
    tests = [
        row
        for row in run.table("wer_tests")
        if not row["against"].endswith(BASELINE) or row["condition"] in supplied
    ]
    rows = [[r["condition"], r["against"], estimate(r, "difference"), f"{float(r['p']):.2g}"] for r in tests]
    caption = "Differences in word error, in points, with a paired permutation test over speakers."
    return Sheet(caption, ["condition", "against", "difference", "p"], rows)


def distinctive(run: Findings) -> Sheet:
    found, shown, rows = run.table("distinctive"), Counter[str](), []
    for row in found:
        shown[row["accent"]] += 1
        if shown[row["accent"]] <= SHOWN_FEATURES:
            rows.append(list(row.values()))
    return Sheet(
        "What most surely sets each accent apart. The effect is Cohen's d. distinctive.tsv has more.",
        list(found[0]) if found else [],
        rows,
    )


TABLES = [corpus, accuracy, votes, comparisons, wer, wer_tests, distinctive]
