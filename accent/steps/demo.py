"""Make a shard of the demo corpus."""

from pathlib import Path

from accent.demo.voices import record
from accent.steps.audio import write_shard


def synthesise(rows: Path, shard: str, rate: int, waves: Path, found: Path) -> None:
    write_shard(rows, shard, rate, lambda _, recipe: record(recipe, rate), waves, found)
