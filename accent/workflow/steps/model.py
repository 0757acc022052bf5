"""The saved model."""

from pathlib import Path

from accent.corpus.cuts import PieceLength
from accent.corpus.table import ALL, Table, training_rows
from accent.model.folder import Contents, best_first, least_seconds, write
from accent.tsv import read_tsv


def save(
    table: Table,
    parts: dict[str, Path],
    recognisers: list[str],
    wer: Path | None,
    rate: int,
    synthetic: bool,
    chunk: float | None,
    model: Path,
) -> None:
    least = least_seconds(table["seconds"][training_rows(table, ALL)])
    recognisers = best_first(recognisers, read_tsv(wer) if wer else [])
    write(model, parts, Contents(rate, sorted(parts), synthetic, PieceLength.of(chunk), recognisers, least))
