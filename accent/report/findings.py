"""A run's answers in plain words, read from its result tables."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from accent.files import read_json
from accent.recognition.conditions import BASELINE, BEST, MIXED, POOLED, SELECTED
from accent.report.names import condition_title, system_title
from accent.tsv import read_tsv

Row = dict[str, str]
SIGNIFICANT = 0.05
SYNTHETIC = (
    "The corpus is synthetic: its figures show that the workflow runs, and say nothing about real speech."
)
VERDICTS = {  # when selection is better than a control, worse, and neither
    POOLED: (
        "selecting by accent pays",
        "one model for everyone is better",
        "no gain from selection is shown",
    ),
    MIXED: ("the accent itself matters", "the accent does not help", "the accent is not shown to matter"),
}


def estimate(row: Row, column: str = "accuracy") -> str:
    """A percentage with its interval, if it has one."""
    if not row["ci_low"]:
        return decimals(row[column])
    return "{:.1f} ({:.1f} to {:.1f})".format(*(float(row[name]) for name in (column, "ci_low", "ci_high")))


def decimals(text: str, places: int = 1) -> str:
    return f"{float(text):.{places}f}" if text else ""


class Findings:
    """The result files that exist. What a run did not make reads as an empty table."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files = {path.name: path for path in files if path.exists()}
        self.about, self.scoring = self._record("about.json"), self._record("scoring.json")

    def _record(self, name: str) -> dict[str, Any]:
        return read_json(self.files[name]) if name in self.files else {}

    def table(self, name: str, **wanted: str) -> list[Row]:
        rows = read_tsv(self.files[f"{name}.tsv"]) if f"{name}.tsv" in self.files else []
        return [row for row in rows if wanted.items() <= row.items()]

    def title(self, condition: str) -> str:
        """A user's own system keeps its name."""
        return condition if condition in self.scoring.get("supplied", []) else condition_title(condition)

    @property
    def headlines(self) -> list[Row]:
        """The fused systems, then the families."""
        return [row for row in self.table("accuracy") if row["log_loss"]]

    @property
    def main_system(self) -> str:
        """The system by which the run is summed up. It is fixed beforehand, not the one that did best."""
        return self.headlines[0]["system"]

    def corpus(self) -> list[str]:
        accents, rejected = self.table("corpus"), self.table("rejected")
        sentences = []
        if accents:
            names = ("speakers", "utterances", "minutes")
            totals = [f"{sum(float(row[name]) for row in accents):,.0f} {name}" for name in names]
            sentences.append(f"{len(accents)} accents, {', '.join(totals)}.")
        if rejected:
            sentences.append(f"Rows left out, with their reasons in rejected.tsv: {len(rejected):,}.")
        return sentences

    def identification(self) -> list[str]:
        if not self.headlines:
            return []
        main, tested = self.headlines[0], Counter[str]()
        for row in self.table("confusions", system=main["system"]):
            tested[row["accent"]] += int(row["n"])
        sentences = [
            f"{system_title(main['system'])}, the systems name the accent of "
            f"{decimals(main['accuracy'])}% of utterances by unseen speakers "
            f"(95% interval {decimals(main['ci_low'])} to {decimals(main['ci_high'])}), "
            f"and of {decimals(main['per_speaker'])}% of the speakers.",
            f"Always guessing the commonest accent gives {max(tested.values()) / tested.total():.1%}.",
        ]
        for row in self.headlines[1:]:
            if row["system"] == "fused-with-text":
                sentences.append(f"{system_title(row['system'])} they give {decimals(row['accuracy'])}%.")
        return sentences

    def breakdowns(self) -> list[str]:
        if not self.headlines:
            return []
        system = self.main_system
        parts = {
            "gender": [(row["gender"], row) for row in self.table("gender", system=system)],
            "seconds of speech": [(f"{row['heard']} s", row) for row in self.table("seconds", system=system)],
        }
        return [
            f"By {by}: " + ", ".join(f"{label} {float(row['accuracy']):.1f}%" for label, row in rows) + "."
            for by, rows in parts.items()
            if rows
        ] + self.unknown()

    def unknown(self) -> list[str]:
        return [
            f"Of an accent that is left out of training, {decimals(row['rejected'], 0)}% is turned away, "
            f"as is {decimals(row['wrongly_rejected'], 0)}% of the known accents' speech. "
            "The accuracies count every answer."
            for row in self.table("unknown", accent="all")
        ]

    def text_seen(self, prefix: str = "") -> str:
        """What must be said with any word error of our own recognisers."""
        known = self.about.get("config", {}).get("asr", {}).get("lm", {}).get("corpus_text") == "all"
        known = known or any(float(row["utterances"] or 0) > 50 for row in self.table("text_overlap"))
        return f", with the test prompts known to {'adaptation' if prefix else 'the language model'}," * known

    def recognition(self) -> list[str]:
        """Of each recogniser that was adapted. Its conditions' names share a prefix."""
        wer = {row["condition"]: row["wer"] for row in self.table("wer", accent="all")}
        own = [name for name in wer if name not in self.scoring.get("supplied", [])]
        sentences = []
        for prefix in (name.removesuffix(BASELINE) for name in own if name.endswith(BASELINE)):
            selected = next(prefix + name for name in SELECTED if prefix + name in own)
            names = [name for name in (prefix + BASELINE, selected, prefix + BEST) if name in own]
            *shown, last = (f"{decimals(wer[name])}% for {self.title(name)}" for name in names)
            sentences.append(f"Word error{self.text_seen(prefix)} is {', '.join(shown)} and {last}.")
            for control, (better, worse, level) in VERDICTS.items():
                for row in self.table("wer_tests", condition=selected, against=prefix + control):
                    difference, p = float(row["difference"]), float(row["p"])
                    side = "below" if difference < 0 else "above"
                    verdict = level if p >= SIGNIFICANT else better if difference < 0 else worse
                    if self.table("conditions", condition=row["against"], others_seconds="0.0"):
                        verdict = "that backed off to the baseline, so this shows nothing of accent"
                    sentences.append(
                        f"{self.title(selected)} is {abs(difference):.1f} points {side} "
                        f"{self.title(row['against'])}, with p = {p:.2g}: {verdict}."
                    )
        return sentences

    def notes(self, passed: bool = True) -> list[str]:
        """The checks that were `passed`, and what a reader of the word errors should know."""
        sentences = self.about.get("notes", []) + [
            row["message"] for row in self.table("checks", status="ok") if passed
        ]
        sources = {"lm": "The language model", "adaptation": "The adaptation speech"}
        sentences += [
            f"{sources[row['source']]} has seen {decimals(row['words'], 0)}% of the test text's words, "
            f"{decimals(row['bigrams'], 0)}% of its bigrams and {decimals(row['utterances'], 0)}% of its "
            "whole utterances."
            for row in self.table("text_overlap")
        ]
        listed = {
            "backoffs": "Models that had too little speech or did not help, and backed off",
            "asr_problems": "Utterances that had no transcript, or failed to align or decode",
            "missing_words": "Words without a pronunciation",
        }
        counts = {name: len(self.table(name)) for name in listed}
        return (
            sentences
            + self.doubts()
            + [f"{listed[name]}: {count:,} ({name}.tsv)." for name, count in counts.items() if count]
        )

    def doubts(self) -> list[str]:
        count = len(self.table("speakers", doubtful="yes"))
        return [f"Speakers whose label is in doubt, and worth a listen: {count:,} (speakers.tsv)."] * bool(
            count
        )

    def warnings(self) -> list[str]:
        messages = [row["message"] for row in self.table("checks", status="warning")]
        return [SYNTHETIC, *messages] if self.about.get("synthetic") else messages
