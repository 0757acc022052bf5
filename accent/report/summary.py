"""What the terminal shows when a run ends."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console

from accent.report import statements, word_error
from accent.report.findings import Findings
from accent.report.tables import accuracy
from accent.report.word_error_tables import wer, wer_by, wer_by_accent


def show(results: Path, current: Iterable[Path] | None = None) -> None:
    """Print the headline figures in the folder `results`, or only in its files that are `current`."""
    run = Findings(results.glob("*") if current is None else current)
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    answers = [
        "\n".join(statements.identification(run) + statements.breakdowns(run)),
        "\n".join(statements.recognition(run)),
    ]
    for paragraph in filter(None, ["\n".join(statements.corpus(run)), *answers, *word_error.answers(run)]):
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
    for sentence in statements.notes(run, passed=False) + word_error.notes(run):
        console.print(sentence)
    for sentence in statements.warnings(run):
        console.print(f"Warning: {sentence}", style="bold yellow")
    for label, name in (("Saved model", "model"), ("Report", "report.html")):
        if name in run.files:
            console.print(f"{label}: {run.files[name].resolve()}")
    if run.files:
        console.print(f"Results: {results.resolve()}")
