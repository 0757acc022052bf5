"""What a run was run on: its corpus, settings and versions."""

import json
import platform
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from accent import __version__
from accent.corpus.table import Table

CORPUS = ["accent", "speakers", "female", "male", "utterances", "minutes"]


def corpus_rows(table: Table) -> Iterator[tuple[object, ...]]:
    for accent, own in pd.DataFrame(table.columns).groupby("accent"):
        genders = own.drop_duplicates("speaker_key")["gender"].tolist()
        minutes = round(own["seconds"].sum() / 60, 2)
        yield accent, len(genders), genders.count("f"), genders.count("m"), len(own), minutes


def write_about(
    path: Path, synthetic: bool, versions: dict[str, str], config: Any, notes: list[str], **further: object
) -> None:
    versions = {"accent": __version__, "python": platform.python_version()} | versions
    facts = {"synthetic": synthetic, **further, "versions": versions, "config": config, "notes": notes}
    path.write_text(json.dumps(facts, indent=2))
