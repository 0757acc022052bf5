"""A corpus as references, read without touching its audio."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from accent.config.corpus import CorpusSettings
from accent.corpus.headings import OTHER_NAMES, plain_heading
from accent.corpus.loading import load_rows
from accent.corpus.notes import current
from accent.corpus.rows import plain, tidy
from accent.corpus.selection import kept, select
from accent.corpus.sheets import read_sheet
from accent.corpus.table import Table
from accent.errors import AccentError, stop
from accent.scoring import manifest
from accent.scoring.scored import NO_LABEL

COLUMNS = (
    "key",
    "id",
    "path",
    "speaker",
    "speaker_key",
    "accent",
    "gender",
    "text",
    "group",
    "part",
    "place",
)
MAX_VALUES = 250


def _column(name: str, table: Table, corpus: CorpusSettings) -> list[str]:
    """A column of the manifest, joined by line, or else of `metadata`, joined by speaker."""
    names = {"speaker": OTHER_NAMES["speaker"], "wanted": plain_heading(name)}
    index = corpus.path / "validated.tsv" if corpus.path and corpus.path.is_dir() else corpus.path
    sheets = [(index, "place")] if corpus.loader in ("manifest", "common_voice") else []
    for path, join in [*sheets, (corpus.metadata, "speaker")]:
        rows = read_sheet(path, ["speaker"], names, corpus.loader != "common_voice") if path else ()
        spelled = str if join == "place" else plain
        if values := {spelled(row[join]): row["wanted"] for row in rows if "wanted" in row}:
            return [tidy(values.get(spelled(it), "")) for it in table[join].tolist()]
    raise AccentError(
        f'There is no column "{name}" to break word error down by, in the manifest or `metadata`.'
    )


def with_columns(table: Table, corpus: CorpusSettings, names: Sequence[str]) -> Table:
    """`table`, which has the `place` and `speaker` of rows of `corpus`, with the columns that it lacks."""
    columns = dict(table.columns)
    for name in names:
        own = columns[name.lower()] if name.lower() in columns else _column(name, table, corpus)
        values = pd.Series(own).astype(str)
        spellings = {
            plain(label): label
            for label in values.value_counts().sort_index().sort_values(kind="stable").index
        }
        if len(spellings) > MAX_VALUES:
            raise AccentError(
                f'"{name}" has {len(spellings):,} values. Group them into {MAX_VALUES} at most.'
            )
        columns.setdefault(name, np.array([spellings[plain(label)] for label in values], dtype=object))
    return Table(columns)


def load_references(corpus: CorpusSettings, by: Sequence[str] = ()) -> tuple[Table, list[list[str]]]:
    """The table that scoring takes, and the id, path and reason of each row that the loader left out."""
    is_sheet = corpus.loader == "manifest" and corpus.path and corpus.path.is_file()
    # A Kaldi folder's commands make audio, so none is run here.
    changes = {"loader": manifest.__file__} if is_sheet else {"allow_commands": corpus.loader == "kaldi"}
    everything = list(load_rows(corpus.model_copy(update=changes), current().notes, needs_audio=False))
    select(everything, corpus)
    rows, problems = kept(everything), []
    places: dict[str, str] = {}
    folds: dict[str, str] = {}
    accents: dict[str, str] = {}
    for row in rows:
        if row.id in places:
            problems.append(
                f'{row.place}: the id "{row.id}" is repeated from {places[row.id]}. List it once.'
            )
        places[row.id] = row.place
        if row.fold_name and folds.setdefault(row.speaker, row.fold_name) != row.fold_name:
            problems.append(f'{row.place}: speaker "{row.speaker}" is in two folds. Give each speaker one.')
        if row.accent.lower() not in NO_LABEL and accents.setdefault(row.speaker, row.accent) != row.accent:
            problems.append(
                f'{row.place}: speaker "{row.speaker}" has two accents, {accents[row.speaker]} and '
                f"{row.accent}. Give each person one name and one accent."
            )
    stop(problems)
    columns = {name: np.array([getattr(row, name) for row in rows], dtype=object) for name in COLUMNS}
    columns["fold"] = np.array([folds.get(row.speaker, "") for row in rows], dtype=object)
    left_out = [[row.id, row.path, row.left_out] for row in everything if row.left_out]
    return with_columns(Table(columns), corpus, by), left_out
