"""A run's answers in plain words."""

from collections import Counter

from accent.recognition.conditions import BASELINE, BEST, MIXED, POOLED, SELECTED
from accent.report.findings import SIGNIFICANT, Findings, decimals
from accent.report.names import system_title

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


def corpus(run: Findings) -> list[str]:
    accents, rejected = run.table("corpus"), run.table("rejected")
    sentences = []
    if accents:
        names = ("speakers", "utterances", "minutes")
        totals = [f"{sum(float(row[name]) for row in accents):,.0f} {name}" for name in names]
        sentences.append(f"{len(accents)} accents, {', '.join(totals)}.")
    if rejected:
        sentences.append(f"Rows left out, with their reasons in rejected.tsv: {len(rejected):,}.")
    return sentences


def identification(run: Findings) -> list[str]:
    if not run.headlines:
        return []
    main, tested = run.headlines[0], Counter[str]()
    for row in run.table("confusions", system=main["system"]):
        tested[row["accent"]] += int(row["n"])
    sentences = [
        f"{system_title(main['system'])}, the systems name the accent of "
        f"{decimals(main['accuracy'])}% of utterances by unseen speakers "
        f"(95% interval {decimals(main['ci_low'])} to {decimals(main['ci_high'])}), "
        f"and of {decimals(main['per_speaker'])}% of the speakers.",
        f"Always guessing the commonest accent gives {max(tested.values()) / tested.total():.1%}.",
    ]
    for row in run.headlines[1:]:
        if row["system"] == "fused-with-text":
            sentences.append(f"{system_title(row['system'])} they give {decimals(row['accuracy'])}%.")
    return sentences


def breakdowns(run: Findings) -> list[str]:
    if not run.headlines:
        return []
    system = run.main_system
    parts = {
        "gender": [(row["gender"], row) for row in run.table("gender", system=system)],
        "seconds of speech": [(f"{row['heard']} s", row) for row in run.table("seconds", system=system)],
    }
    return [
        f"By {by}: " + ", ".join(f"{label} {float(row['accuracy']):.1f}%" for label, row in rows) + "."
        for by, rows in parts.items()
        if rows
    ] + unknown(run)


def unknown(run: Findings) -> list[str]:
    return [
        f"Of an accent that is left out of training, {decimals(row['rejected'], 0)}% is turned away, "
        f"as is {decimals(row['wrongly_rejected'], 0)}% of the known accents' speech. "
        "The accuracies count every answer."
        for row in run.table("unknown", accent="all")
    ]


def text_seen(run: Findings, prefix: str = "") -> str:
    """What must be said with any word error of our own recognisers."""
    known = run.about.get("config", {}).get("asr", {}).get("lm", {}).get("corpus_text") == "all"
    known = known or any(float(row["utterances"] or 0) > 50 for row in run.table("text_overlap"))
    return f", with the test prompts known to {'adaptation' if prefix else 'the language model'}," * known


def recognition(run: Findings) -> list[str]:
    """Of each recogniser that was adapted. Its conditions' names share a prefix."""
    wer = {row["condition"]: row["wer"] for row in run.table("wer", accent="all")}
    own = [name for name in wer if name not in run.scoring.get("supplied", [])]
    sentences = []
    for prefix in (name.removesuffix(BASELINE) for name in own if name.endswith(BASELINE)):
        selected = next(prefix + name for name in SELECTED if prefix + name in own)
        names = [name for name in (prefix + BASELINE, selected, prefix + BEST) if name in own]
        *shown, last = (f"{decimals(wer[name])}% for {run.title(name)}" for name in names)
        sentences.append(f"Word error{text_seen(run, prefix)} is {', '.join(shown)} and {last}.")
        for control, (better, worse, level) in VERDICTS.items():
            for row in run.table("wer_tests", condition=selected, against=prefix + control):
                difference, p = float(row["difference"]), float(row["p"])
                side = "below" if difference < 0 else "above"
                verdict = level if p >= SIGNIFICANT else better if difference < 0 else worse
                if run.table("conditions", condition=row["against"], others_seconds="0.0"):
                    verdict = "that backed off to the baseline, so this shows nothing of accent"
                sentences.append(
                    f"{run.title(selected)} is {abs(difference):.1f} points {side} "
                    f"{run.title(row['against'])}, with p = {p:.2g}: {verdict}."
                )
    return sentences


def notes(run: Findings, passed: bool = True) -> list[str]:
    """The checks that were `passed`, and what a reader of the word errors should know."""
    sentences = run.about.get("notes", []) + [
        row["message"] for row in run.table("checks", status="ok") if passed
    ]
    sources = {"lm": "The language model", "adaptation": "The adaptation speech"}
    sentences += [
        f"{sources[row['source']]} has seen {decimals(row['words'], 0)}% of the test text's words, "
        f"{decimals(row['bigrams'], 0)}% of its bigrams and {decimals(row['utterances'], 0)}% of its "
        "whole utterances."
        for row in run.table("text_overlap")
    ]
    listed = {
        "backoffs": "Models that had too little speech or did not help, and backed off",
        "asr_problems": "Utterances that had no transcript, or failed to align or decode",
        "missing_words": "Words without a pronunciation",
    }
    counts = {name: len(run.table(name)) for name in listed}
    return (
        sentences
        + doubts(run)
        + [f"{listed[name]}: {count:,} ({name}.tsv)." for name, count in counts.items() if count]
    )


def doubts(run: Findings) -> list[str]:
    count = len(run.table("speakers", doubtful="yes"))
    return [f"Speakers whose label is in doubt, and worth a listen: {count:,} (speakers.tsv)."] * bool(count)


def warnings(run: Findings) -> list[str]:
    messages = [row["message"] for row in run.table("checks", status="warning")]
    return [SYNTHETIC, *messages] if run.about.get("synthetic") else messages
