"""Convert a shard's recordings. It imports little, so that few changes of code make the audio stale."""

from pathlib import Path

from accent.corpus.conversion import Facts, Reader, converted, read_source
from accent.corpus.listing import listed_rows
from accent.files import write_json
from accent.kaldi.archives import write_waves


def convert(
    listing: Path, dataset: str, shard: str, rate: int, waves: Path, found: Path, read: Reader = read_source
) -> None:
    table = listed_rows(listing, dataset, ("shard", "path", "recipe", "start", "end", "channel"))
    facts: Facts = {}
    with waves.open("wb") as file:
        write_waves(file, converted(table.where(table["shard"] == shard), rate, read, facts), rate)
    write_json(found, facts)
