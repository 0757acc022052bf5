"""What every family goes through: fitting, fusion, and speech other than the rows that it was tested on."""

from pathlib import Path
from typing import Annotated

import numpy as np

from accent.corpus.cuts import PieceLength
from accent.corpus.stored import StoredSpeech, TableSpeech
from accent.corpus.table import Table, places_of, scored_rows
from accent.files import write_json
from accent.identification.families import family
from accent.identification.fusion.model import Fusions
from accent.identification.identifier import Identifier
from accent.identification.lengths import shortened
from accent.identification.rows import FoldRows, Rows
from accent.identification.scores import FUSED, Systems, load_scores, save_scores
from accent.identification.validation import Validation, save_fold
from accent.plugins import Bind, PlugIn, resolve


def fit_family(
    table: Table,
    fitted_table: Table,
    waves: list[Path],
    fitted_waves: list[Path],
    plug_in: PlugIn,
    bind: Bind,
    fold: str,
    rate: int,
    inner_folds: int,
    seed: int,
    scores: Path,
    model: Path,
) -> None:
    record, views = family(plug_in.name), ((fitted_table, fitted_waves), (table, waves))
    fitted, tested = (bind(record.stored) if record.stored else StoredSpeech(*view, rate) for view in views)
    fit = bind(record.fit)
    validation = Validation(
        lambda rows, folder: fit(rows, fitted, folder), resolve(record.load), tested, bool(record.stored)
    )
    training = (Rows.of(rows, fold, inner_folds, seed) for rows, _ in views)
    validation.run(next(training), next(training), table["key"][scored_rows(table, fold)], model, scores)


def _headlines(paths: list[Path], keys: np.ndarray) -> Systems:
    tables = [load_scores(path)[0] for path in paths]
    return {table.system: table.scores[places_of(table.keys, keys)] for table in tables}


def fuse(table: Table, fold: str, rows: FoldRows, families: list[Path], scores: Path, model: Path) -> None:
    from accent.identification.fusion.training import fuse_families

    tested = table["key"][scored_rows(table, fold)]
    training = _headlines(families, rows.keys)
    fusions, inner = fuse_families(training, rows, [name for name in training if family(name).needs_text])
    fusions.save(model)
    save_fold(scores, rows, inner, tested, Fusions.load(model).apply(_headlines(families, tested)))


def _identifier(models: list[Path], fusion: Path, chunk: float | None) -> Identifier:
    return Identifier({path.parts[-3]: path for path in models}, Fusions.load(fusion), PieceLength.of(chunk))


Loaded = Annotated[Identifier, _identifier]


def shorten(
    table: Table,
    fold: str,
    speech: TableSpeech,
    identifier: Loaded,
    scores: list[Path],
    speakers: int,
    answers: Path,
) -> None:
    tested = table.where(scored_rows(table, fold))
    known = _headlines(scores, tested["key"])
    write_json(answers, list(shortened(tested, speech, identifier, known, speakers)))


def identify_view(table: Table, fold: str, speech: TableSpeech, identifier: Loaded, scores: Path) -> None:
    keys = table["key"][scored_rows(table, fold)]
    by_shard = [identifier.scores(speech(own["key"].tolist())) for own in table.find(keys).by_shard()]
    fused = np.concatenate(
        [np.empty((0, len(identifier.fusions.accents))), *(own[FUSED] for own in by_shard)]
    )
    save_scores(scores, {FUSED: fused}, keys, identifier.fusions.accents)
