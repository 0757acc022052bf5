"""What every family goes through: fitting, fusion, and speech other than the rows that it was tested on."""

from pathlib import Path
from typing import Annotated

import numpy as np

from accent.corpus.cuts import PieceLength
from accent.corpus.detector import detector
from accent.corpus.spans import load_spans
from accent.corpus.stored import StoredSpeech, TableSpeech
from accent.corpus.table import Table, scored_rows
from accent.identification.families import family
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import fuse_families
from accent.identification.identifier import Identifier
from accent.identification.rows import FoldRows, HeardTable, Rows
from accent.identification.scores import FUSED, Systems, load_scores, save_scores, scores_of
from accent.identification.validation import CLIP_SCORES, Validation, save_fold
from accent.plugins import Bind, PlugIn, resolve


def _other_view(
    fitted_table: Table | None, fitted_waves: list[Path], rate: int, fold: str, inner_folds: int, seed: int
) -> tuple[Rows, StoredSpeech] | None:
    if not fitted_table:
        return None
    return Rows.of(fitted_table, fold, inner_folds, seed), StoredSpeech(fitted_table, fitted_waves, rate)


def fit_family(
    heard: HeardTable,
    rows: FoldRows,
    other: Annotated[tuple[Rows, StoredSpeech] | None, _other_view],
    waves: list[Path],
    spans: list[Path],
    plug_in: PlugIn,
    bind: Bind,
    fold: str,
    rate: int,
    scores: Path,
    unknown: Path,
    model: Path,
) -> None:
    record, tested = family(plug_in.name), heard.where(scored_rows(heard, fold))
    stored = bind(record.stored) if record.stored else None
    read = stored or StoredSpeech(heard, waves, rate, load_spans(spans))
    fit, (fitted, read_fitted) = bind(record.fit), other or (rows, read)
    validation = Validation(
        lambda own, folder: fit(own, stored or read_fitted, folder), resolve(record.load), read, bool(stored)
    )
    validation.run(fitted, rows, tested, model, scores)
    if record.has_vectors and record.hears_any_speech:
        validation.learn_familiarity(rows, tested, model, unknown)
    else:
        np.savez(unknown, keys=[], familiarity=[])


def _headlines(paths: list[Path], keys: np.ndarray) -> Systems:
    files = [[load_scores(it)[0] for it in (path, path.with_name(CLIP_SCORES))] for path in paths]
    return {tables[0].system: scores_of(tables, keys) for tables in files}


def fuse(
    heard: HeardTable, fold: str, rows: FoldRows, families: list[Path], scores: Path, model: Path
) -> None:
    tested, training = heard.where(scored_rows(heard, fold)), _headlines(families, rows.keys)
    records = {name: family(name) for name in training}
    fusions, inner = fuse_families(
        training,
        rows,
        needing_text=[name for name, it in records.items() if it.needs_text],
        supplied=[name for name, it in records.items() if it.supplied_by],
        judges=[name for name, it in records.items() if it.has_vectors and it.hears_any_speech],
    )
    fusions.save(model)
    test = Fusions.load(model).apply(_headlines(families, tested["key"]), tested["speech"])
    save_fold(scores, rows, inner, tested, test)


def _identifier(models: list[Path], fusion: Path, chunk: float | None) -> Identifier:
    folders = {path.parts[-3]: path for path in models}
    return Identifier(folders, Fusions.load(fusion), PieceLength.of(chunk), detector())


def identify_view(
    table: Table, fold: str, speech: TableSpeech, identifier: Annotated[Identifier, _identifier], scores: Path
) -> None:
    tested, accents = table.where(scored_rows(table, fold)), identifier.fusions.accents
    by_shard = (identifier.identify(speech(own["key"].tolist())).scores[FUSED] for own in tested.by_shard())
    save_scores(
        scores, {FUSED: np.concatenate([np.empty((0, len(accents))), *by_shard])}, tested["key"], accents
    )
