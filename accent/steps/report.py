"""Write the report."""

from pathlib import Path

import numpy as np

from accent.backends.sampling import spread_rows
from accent.corpus.table import Table, scored_rows
from accent.ivector.model import Backends
from accent.kaldi.archives import read_vectors, stream
from accent.report.findings import Findings
from accent.report.page import write

PLOTTED_ROWS = 600
TITLES = {"lda": "LDA", "rlda": "R-LDA", "sda": "SDA", "nca": "NCA"}


def render(
    table: Table,
    results: list[Path],
    ivectors: Path | None,
    backends: Path | None,
    fold: str,
    page: Path,
    figures: Path,
    tables: Path,
) -> None:
    tested = table.where(scored_rows(table, fold))
    tested, projected = tested.where(spread_rows(tested["accent"], tested["speaker_key"], PLOTTED_ROWS)), {}
    if ivectors and backends:
        stored, fitted = (
            dict(stream([ivectors], read_vectors, set(tested["key"].tolist()))),
            Backends.load(backends),
        )
        vectors = fitted.prepare(np.array([stored[key] for key in tested["key"].tolist()]))
        by_projection = {name.partition("-")[0]: backend for name, backend in fitted.pairings.items()}
        projected = {
            title: (vectors - by_projection[name].centre) @ by_projection[name].directions
            for name, title in TITLES.items()
            if name in by_projection
        }
    write(Findings(results), projected, tested["accent"], Path("logs"), page, figures, tables)
