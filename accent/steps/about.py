"""What a run was run on."""

import json
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from accent import __version__
from accent.corpus.table import Table
from accent.tsv import write_tsv

LIBRARIES = ["snakemake", "numpy", "scipy", "scikit-learn", "soundfile", "soxr"]


def describe(
    table: Table, config: dict[str, Any], synthetic: bool, rate: int, corpus: Path, about: Path
) -> None:
    def counts(accent: str) -> list[object]:
        rows = table.where(table["accent"] == accent)
        genders = rows["gender"][np.unique(rows["speaker_key"], return_index=True)[1]].tolist()
        minutes = round(float(rows["seconds"].sum()) / 60, 2)
        return [accent, len(genders), genders.count("f"), genders.count("m"), len(rows), minutes]

    header = ["accent", "speakers", "female", "male", "utterances", "minutes"]
    write_tsv(corpus, header, map(counts, sorted(set(table["accent"].tolist()))))
    versions = {"accent": __version__, "python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in LIBRARIES}
    facts = {"synthetic": synthetic, "rate": rate, "versions": versions, "config": config}
    about.write_text(json.dumps(facts, indent=2))
