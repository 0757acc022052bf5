"""A language of Common Voice: `validated.tsv`, or the table that `path` names, and `clips/` beside it."""

from collections.abc import Iterator
from pathlib import Path

from accent.corpus.layouts import find_one
from accent.corpus.sheets import read_sheet

COLUMNS = {"path": "", "speaker": "clientid", "text": "sentence", "accent": "accents", "gender": ""}


def load(path: Path) -> Iterator[dict[str, object]]:
    index = find_one(path, "validated.tsv")
    clips = index.with_name("clips")
    for row in read_sheet(index, ["path", "speaker"], COLUMNS, quoted=False):
        name = row["path"] if "." in row["path"] else f"{row['path']}.mp3"
        accent = "" if row.get("accent") == "NA" else row.get("accent")
        yield {**row, "id": name, "path": f"{clips}/{name}", "accent": accent}
