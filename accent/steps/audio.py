"""Convert a shard's recordings. It imports little, so that few changes of code make the audio stale."""

from pathlib import Path

from accent.corpus.conversion import Facts, Reader, converted, read_source
from accent.corpus.table import Table
from accent.files import write_json
from accent.kaldi.archives import write_waves


def convert(rows: Path, shard: str, rate: int, waves: Path, found: Path, read: Reader = read_source) -> None:
    table = Table.load(rows, ("shard", "path", "recipe", "start", "end", "channel"))
    facts: Facts = {}
    with waves.open("wb") as file:
        write_waves(file, converted(table.where(table["shard"] == shard), rate, read, facts), rate)
    write_json(found, facts)
