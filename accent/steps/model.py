"""The saved model."""

from pathlib import Path

import numpy as np

from accent.corpus.table import ALL, Table, training_rows
from accent.model.folder import Contents, write

LEAST_SECONDS = 3.0


def save(
    table: Table, folders: list[Path], rate: int, synthetic: bool, chunk_seconds: float | None, model: Path
) -> None:
    # The probabilities were calibrated on utterances of the training length, and mean little far below it.
    least = min(LEAST_SECONDS, float(np.median(table["seconds"][training_rows(table, ALL)])) / 4)
    parts = {folder.parent.parent.name: folder for folder in folders}
    write(model, parts, Contents(rate, sorted(parts), synthetic, chunk_seconds, round(least, 1)))
