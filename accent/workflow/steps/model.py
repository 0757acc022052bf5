"""The saved model."""

from pathlib import Path

from accent.corpus.cuts import PieceLength
from accent.corpus.table import ALL, Table, training_rows
from accent.model.folder import Contents, least_seconds, write


def save(
    table: Table,
    parts: dict[str, Path],
    recognisers: list[str],
    rate: int,
    synthetic: bool,
    chunk: float | None,
    model: Path,
) -> None:
    least = least_seconds(table["seconds"][training_rows(table, ALL)])
    write(model, parts, Contents(rate, sorted(parts), synthetic, PieceLength.of(chunk), recognisers, least))
