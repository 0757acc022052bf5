"""A corpus, or a view of it, as far as it is known before any audio is decoded."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from accent.corpus.table import Table
from accent.corpus.views import Piece, view_table
from accent.files import digest
from accent.spool import Spool


@dataclass(frozen=True)
class Dataset:
    rows: Table  # bad rows are still among them, and `seconds` is an estimate
    shards: list[str]
    audio: dict[str, str]  # for each shard, a digest of all that decides its samples
    synthetic: bool = False
    left_out: Spool[tuple[str, str, str]] = field(default_factory=Spool)  # id, path and reason, in any order
    origin: Dataset | None = None  # the dataset of which this is a view
    pieces: list[Piece] = field(default_factory=list)  # of a view
    notes: list[str] = field(default_factory=list)  # what the user should know of how it was read
    digests: dict[str, str] = field(default_factory=dict)  # of each column, once it is needed

    def digest(self, columns: Iterable[str]) -> str:
        """Changes with these columns, with the audio and with whatever decides which rows are rejected."""
        if self.origin:
            return digest([self.audio, self.origin.digest(columns)])
        names = ["problem", "least_seconds", *sorted(set(self.rows.names) & set(columns))]
        for name in set(names) - set(self.digests):
            self.digests[name] = digest(self.rows[name].tolist())
        return digest([self.audio, [self.digests[name] for name in names]])

    def view(self, pieces: list[Piece], shape: object) -> Dataset:
        """The pieces that the estimated lengths give. A job finds the true ones, which `shape` decides."""
        audio = dict.fromkeys(self.shards, digest(shape))
        return Dataset(
            view_table(self.rows, pieces), self.shards, audio, self.synthetic, origin=self, pieces=pieces
        )

    def whole_digest(self) -> str:
        return digest(
            [self.digest(self.rows.names), self.notes, sum(int(digest(row), 16) for row in self.left_out)]
        )

    @cached_property
    def places(self) -> dict[str, slice]:
        """The rows of each shard, which are adjacent."""
        return dict.fromkeys(self.shards, slice(0)) | self.rows.runs("shard")

    def audio_mb(self, shard: str) -> int:
        """Memory for the shard's longest recording: a few float copies of two channels at 16 kHz."""
        own = self.places[shard]
        return int((self.rows["start"][own] + self.rows["seconds"][own]).max() * 0.4)

    def seconds(self, shard: str) -> float:
        return float(self.rows["seconds"][self.places[shard]].sum())
