"""The folders `work/` and `logs/`: no job may replace a file of the user's there."""

import os
from collections.abc import Iterable
from pathlib import Path

from accent.errors import stop
from accent.files import read_json, replace_json
from accent.workflow.ownership import RECORDS, REFUSAL, files_in


def claim_folders(outputs: Iterable[Path], needed: Iterable[Path]) -> None:
    """Stop if jobs would replace a file that the run needs, or a user's own in `work/` or `logs/`.

    Theirs are the files that were there before the first run, which each of those folders lists.
    """
    outputs = [path.resolve() for path in outputs]
    problems = [
        f"The config names {path}, which this run would replace. Copy it elsewhere, and name the copy."
        for path in needed
        if {path, *path.parents}.intersection(outputs)
    ]
    # Release 0.1.0 left no mark, but every run of it began with these.
    signs = {Path("work"): ["data/*/*/wav.ark"], Path("logs"): ["convert_audio", "synthesise_demo"]}
    theirs, replaced = {}, set(outputs)
    for folder, patterns in signs.items():
        if (record := folder / RECORDS).exists():
            theirs[record] = [name for name in read_json(record) if os.path.lexists(name)]
        else:
            real, ours = folder.resolve(), any(any(folder.glob(pattern)) for pattern in patterns)
            theirs[record] = [] if ours else [str(folder / path.relative_to(real)) for path in files_in(real)]
        problems += [
            f"{path} was not made by accent, {REFUSAL}"
            for path in (Path(name).resolve() for name in theirs[record])
            if replaced.intersection([path, *path.parents])
        ]
    stop(problems)
    for record, names in theirs.items():
        record.parent.mkdir(exist_ok=True)
        replace_json(record, names)
