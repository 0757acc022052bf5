"""Convert a shard's recordings. Apart from the rest of the corpus stage, so that little code can make it stale."""

import functools
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from accent.corpus.audio import BadAudio, Recording, decode, read_recording
from accent.corpus.table import Table
from accent.files import write_json
from accent.kaldi.archives import write_waves


def _run_command(command: str, folder: str, rate: int) -> Recording:
    """Only a loader that the config allows to do so gives a row a command."""
    with tempfile.TemporaryFile() as file:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.PIPE,
        )
        if done.returncode:
            raise BadAudio(f"the command failed: {done.stderr.decode(errors='replace').strip()[-200:]}")
        file.seek(0)
        return decode(file, rate)


def write_shard(
    rows: Path, shard: str, rate: int, read: Callable[[str, str], Recording], waves: Path, found: Path
) -> None:
    """`read(path, recipe)` is called once a recording. `found` gets each row's length, or why it has none."""
    table = Table.load(rows, ("shard", "path", "recipe", "start", "end", "channel"))
    table = table.where(table["shard"] == shard)
    sources = list(zip(table["path"], table["recipe"], strict=True))
    sharing: dict[tuple[str, str], list[int]] = {}
    for row, source in enumerate(sources):
        sharing.setdefault(source, []).append(row)
    facts: dict[str, dict[str, object]] = {}

    def convert(source: tuple[str, str]) -> Iterator[tuple[int, np.ndarray]]:
        recording: Recording | BadAudio
        try:
            recording = read(*source)
        except BadAudio as reason:
            recording = reason
        for row in sharing.pop(source):
            try:
                if isinstance(recording, BadAudio):
                    raise recording
                samples = recording.speech(*(table[name][row].item() for name in ("start", "end", "channel")))
                facts[table["key"][row]] = {"seconds": len(samples) / rate, "rate": recording.source_rate}
                yield row, samples
            except BadAudio as reason:
                facts[table["key"][row]] = {"problem": str(reason)}

    def in_key_order() -> Iterator[tuple[str, np.ndarray]]:
        waiting: dict[int, np.ndarray] = {}
        for row, source in enumerate(sources):
            if source in sharing:
                waiting.update(convert(source))
            if row in waiting:
                yield table["key"][row], waiting.pop(row)

    with waves.open("wb") as file:
        write_waves(file, in_key_order(), rate)
    write_json(found, facts)


def _read(rate: int, path: str, command: str) -> Recording:
    return _run_command(command, path, rate) if command else read_recording(Path(path), rate)


def convert(rows: Path, shard: str, rate: int, waves: Path, found: Path) -> None:
    write_shard(rows, shard, rate, functools.partial(_read, rate), waves, found)
