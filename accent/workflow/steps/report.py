"""Write the report."""

from pathlib import Path

import numpy as np

from accent.report.findings import Findings
from accent.report.page import write


def render(
    results: list[Path], points: list[Path], times: Path, page: Path, figures: Path, tables: Path
) -> None:
    projected = {name: values for path in points for name, values in np.load(path).items()}
    accents = projected.pop("accents", np.array([]))
    write(Findings(results), projected, accents, times, page, figures, tables)
