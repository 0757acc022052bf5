"""The converted audio of a table's rows, which a run keeps in an archive for each shard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np

from accent.corpus.table import Speech, Table
from accent.corpus.views import Cutter, Piece
from accent.kaldi.waves import find_waves, stream_waves, write_borrowed


@dataclass(frozen=True)
class StoredSpeech:
    """Call it with keys. The speech has its text only if the table has that column."""

    table: Table
    waves: Sequence[Path]
    rate: int
    spans: Mapping[str, np.ndarray] = field(default_factory=dict)

    def samples(self, keys: Sequence[str]) -> Iterator[tuple[str, np.ndarray]]:
        """In the archives' order, one at a time."""
        shards = set(self.table.find(keys)["shard"].tolist())
        return stream_waves([path for path in self.waves if path.parent.name in shards], set(keys))

    def __call__(self, keys: Sequence[str]) -> list[Speech]:
        found, texts = dict(self.samples(keys)), self.table.find(keys).columns.get("text", [""] * len(keys))
        return [
            Speech(found[key], self.rate, text, self.spans.get(key))
            for key, text in zip(keys, texts, strict=True)
        ]


def write_view(rows: Table, source: Path, cut: Cutter, rate: int, waves: Path) -> list[Piece]:
    """Make the archive of a view from that of a shard's rows, a speaker at a time."""
    found, made = find_waves(source), []
    for speaker in np.unique(rows["speaker_key"]):
        own = rows.where(rows["speaker_key"] == speaker)
        made += sorted(cut(own, [found[key] for key in own["key"].tolist()]), key=lambda it: it[0].key)
    write_borrowed(waves, ((piece.key, wave) for piece, wave in made))
    return [piece._replace(seconds=wave.length / rate) for piece, wave in made]


def _of_table(table: Table, waves: list[Path], rate: int) -> StoredSpeech:
    return StoredSpeech(table, waves, rate)


TableSpeech = Annotated[StoredSpeech, _of_table]  # as a step asks for it
