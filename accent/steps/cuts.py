"""Cut and join rows for accent identification."""

from pathlib import Path

import numpy as np

from accent.corpus.cuts import Group, cut_at_pauses, layout, piece_keys
from accent.corpus.table import Table
from accent.files import read_json, write_json
from accent.kaldi.archives import read_waves, stream, write_waves


def cut(
    table: Table, source: Path, shard: str, chunk: float | None, rate: int, waves: Path, found: Path
) -> None:
    table = table.where(table["shard"] == shard)
    groups, seconds = [], dict[str, float]()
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
                groups.append((own["key"][rows].tolist(), len(pieces)))
            seconds.update((key, len(piece) / rate) for key, piece in keyed.items())
            write_waves(file, sorted(keyed.items()), rate)
    write_json(found, {"groups": groups, "seconds": seconds})


def keep(found: list[Path], kept: Path) -> None:
    shards = [read_json(path) for path in found]
    groups = [group for shard in shards for group in shard["groups"]]
    write_json(
        kept,
        {"groups": groups, "seconds": dict(pair for shard in shards for pair in shard["seconds"].items())},
    )
