"""What the terminal shows when a run ends."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console

from accent.report import word_error
from accent.report.findings import Findings
from accent.report.tables import accuracy, wer
from accent.report.word_error_tables import wer_by, wer_by_accent


def show(results: Path, current: Iterable[Path] | None = None) -> None:
    """Print the headline figures in the folder `results`, or only in its files that are `current`."""
    run = Findings(results.glob("*") if current is None else current)
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    answers = ["\n".join(run.identification() + run.breakdowns()), "\n".join(run.recognition())]
    for paragraph in filter(None, ["\n".join(run.corpus()), *answers, *word_error.answers(run)]):
        console.print(f"{paragraph}\n")
    # After an experiment, the sentences have the gaps between accents and the report has their tables.
    for sheet in (
        accuracy(run),
        wer(run, described=False),
        *[wer_by_accent(run)] * (not run.headlines),
        wer_by(run),
    ):
        if sheet.rows:
            console.print(sheet.caption, style="bold")
            console.print(sheet.text())
    for sentence in run.notes(passed=False) + word_error.notes(run):
        console.print(sentence)
    for sentence in run.warnings():
        console.print(f"Warning: {sentence}", style="bold yellow")
    for label, name in (("Saved model", "model"), ("Report", "report.html")):
        if name in run.files:
            console.print(f"{label}: {run.files[name].resolve()}")
    if run.files:
        console.print(f"Results: {results.resolve()}")
