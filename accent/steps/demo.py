"""Make a shard of the demo corpus."""

from pathlib import Path

from accent.demo.voices import record
from accent.steps.audio import convert


def synthesise(listing: Path, dataset: str, shard: str, rate: int, waves: Path, found: Path) -> None:
    convert(listing, dataset, shard, rate, waves, found, record)
