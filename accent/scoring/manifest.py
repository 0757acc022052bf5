"""The loader of a manifest for scoring, which needs transcripts and can do without paths."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.headings import OTHER_NAMES
from accent.corpus.rows import FIELDS
from accent.corpus.sheets import read_sheet

NAMES = {name: others for name, others in OTHER_NAMES.items() if name in FIELDS}
NAMES["text"] += " reference ref groundtruth"


def load(path: Path) -> Iterator[dict[str, str]]:
    for row in read_sheet(path, ["speaker", "text"], NAMES):
        yield row | {"path": row.get("path") or row.get("id", "")}
