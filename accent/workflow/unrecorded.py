"""The results of release 0.1.0, which kept no records of what it made."""

import contextlib
import itertools
import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from accent.files import read_json

SIGNS = {"rejected.tsv": b"id\tpath\treason\n", "about.json": b'{\n  "synthetic": '}  # how these files open
# The names that it wrote, beside those that its model lists.
NAMES = re.compile(
    r"""(accuracy|predictions|comparisons|confusions|gender|seconds|distinctive|checks|duplicates|corpus
        |rejected|wer|conditions|wer_tests|text_overlap|backoffs|asr_problems|missing_words)\.tsv
    |about\.json|report\.html|model/model\.json
    |figures/(projections|grid|confusions|seconds|wer_by_accent|wer_by_seconds)\.pdf
    |tables/(corpus|accuracy|votes|comparisons|wer|wer_tests|distinctive)\.tex
    |transcripts/(summary|forced|(native-)?reference|[ABS][012S](-\d+)*|pooled|mixed|best|native)
        \.(txt|mlf|trn|align|ctm)""",
    re.VERBOSE,
)


def has_written(folder: Path, recorded: Container[str]) -> bool:
    files = (file for name in SIGNS if name not in recorded for file in folder.glob(name))
    return any(file.read_bytes().startswith(SIGNS[file.name]) for file in files)


def records(folder: Path, files: Iterable[Path]) -> dict[str, Any]:
    """Those that it would have kept of the folder's `files`."""
    listed = set()
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        listed = {f"model/{name}" for name in read_json(folder / "model/model.json")["sha256"]}
    names = (path.relative_to(folder).as_posix() for path in files)
    ours = [name for name in names if NAMES.fullmatch(name) or name in listed]
    ours.sort(key=lambda name: name in SIGNS)  # they must be the last to go
    grouped = itertools.groupby(ours, lambda name: name.partition("/")[0])
    return {top: {"edition": [], "files": dict.fromkeys(own)} for top, own in grouped}
