"""A run's result tables, as the report and the terminal read them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from accent.files import read_json
from accent.report.names import condition_title
from accent.tsv import read_tsv

Row = dict[str, str]
SIGNIFICANT = 0.05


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
