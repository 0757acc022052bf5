"""Cut and join rows for accent identification."""

from pathlib import Path

import numpy as np

from accent.corpus.cuts import Group, cut_at_pauses, cut_table, layout, piece_keys
from accent.corpus.table import Table
from accent.files import read_json, write_json
from accent.kaldi.archives import read_waves, stream, write_waves


def cut(
    table: Table, source: Path, shard: str, chunk: float | None, rate: int, waves: Path, found: Path
) -> None:
    table = table.where(table["shard"] == shard)
    made: list[tuple[list[str], list[float]]] = []
    entries = stream([source], read_waves, set(table["key"].tolist()))
    with waves.open("wb") as file:
        for speaker in np.unique(table["speaker_key"]):
            own = table.where(table["speaker_key"] == speaker)
            audio = [next(entries)[1] for _ in range(len(own))]
            keyed: dict[str, np.ndarray] = {}
            for rows, count in layout(own, chunk):
                samples = np.concatenate([audio[row] for row in rows])
                pieces = cut_at_pauses(samples, rate, count) if count > 1 else [samples]
                keyed.update(zip(piece_keys(own, Group(rows, len(pieces))), pieces, strict=True))
                made.append((own["key"][rows].tolist(), [len(piece) / rate for piece in pieces]))
            write_waves(file, sorted(keyed.items()), rate)
    write_json(found, made)


def make_table(corpus: Path, found: list[Path], table: Path) -> None:
    rows = Table.load(corpus)
    place = {key: row for row, key in enumerate(rows["key"].tolist())}
    groups, seconds = [], dict[str, float]()
    for keys, lengths in (made for path in found for made in read_json(path)):
        groups.append(Group([place[key] for key in keys], len(lengths)))
        seconds.update(zip(piece_keys(rows, groups[-1]), lengths, strict=True))
    cuts = cut_table(rows, groups)
    Table(cuts.columns | {"seconds": [seconds[key] for key in cuts["key"].tolist()]}).save(table)
