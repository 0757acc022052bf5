"""The audio of a table's rows, with each recording decoded once for all its segments."""

import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from accent.corpus.audio import BadAudio, Recording, decode, read_recording
from accent.corpus.detector import NO_SPEECH, detector
from accent.corpus.media import Bytes
from accent.corpus.table import Table

Facts = dict[
    str, dict[str, Any]
]  # by key: `seconds`, `start`, the file's `rate` and `length`; or a `problem`
Reader = Callable[[str, str, int], Recording]


def read_source(path: str, command: str, rate: int) -> Recording:
    """A file or, where the config allows commands, the output of one that is run in the folder `path`."""
    if not command:
        return read_recording(Path(path), rate)
    with tempfile.TemporaryFile() as file:
        shell = ["bash", "-o", "pipefail", "-c", command]
        done = subprocess.run(shell, cwd=path, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.PIPE)
        if done.returncode:
            raise BadAudio(f"the command failed: {done.stderr.decode(errors='replace').strip()[-200:]}")
        return decode(Bytes(file), rate)


def converted(table: Table, rate: int, read: Reader, facts: Facts) -> Iterator[tuple[str, np.ndarray]]:
    """The key and samples of each good row, in order. Every row gets an entry in `facts`."""
    keys, sources = table["key"].tolist(), list(zip(table["path"], table["recipe"], strict=True))
    sharing, waiting = defaultdict(list), {}
    for row, source in enumerate(sources):
        sharing[source].append(row)

    def convert(source: tuple[str, str], rows: list[int]) -> None:
        try:
            recording = read(*source, rate)
        except BadAudio as reason:
            facts.update({keys[row]: {"problem": str(reason)} for row in rows})
            return
        for row in rows:
            try:
                samples, start = recording.placed(
                    *(table[it][row].item() for it in ("start", "end", "channel"))
                )
                if not detector().finds_any(samples, rate):
                    raise BadAudio(NO_SPEECH)
                waiting[row] = samples
                facts[keys[row]] = {
                    "seconds": len(samples) / rate,
                    "rate": recording.source_rate,
                    "start": start,
                    "length": recording.seconds,
                }
            except BadAudio as reason:
                facts[keys[row]] = {"problem": str(reason)}

    for row, source in enumerate(sources):
        if source in sharing:
            convert(source, sharing.pop(source))
        if row in waiting:
            yield keys[row], waiting.pop(row)
