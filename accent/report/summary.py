"""What the terminal shows when a run ends."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console

from accent.report.findings import Findings
from accent.report.tables import accuracy, wer


def show(results: Path, current: Iterable[Path] | None = None) -> None:
    """Print the headline figures in the folder `results`, or only in its files that are `current`."""
    run = Findings(results.glob("*") if current is None else current)
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for sentence in run.corpus():
        console.print(sentence)
    sections = [(accuracy(run), run.identification() + run.breakdowns()), (wer(run), run.recognition())]
    for sheet, sentences in sections:
        if sheet.rows:
            console.print(f"\n{sheet.caption}", style="bold")
            console.print(sheet.text())
            console.print("\n".join(sentences))
    console.print()
    for sentence in run.notes():
        console.print(sentence)
    for sentence in run.warnings():
        console.print(f"Warning: {sentence}", style="bold yellow")
    for label, name in (("Saved model", "model"), ("Report", "report.html")):
        if name in run.files:
            console.print(f"{label}: {run.files[name].resolve()}")
    if run.files:
        console.print(f"Results: {results.resolve()}")
