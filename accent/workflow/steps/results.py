"""The tables of accent identification, and what a run was run on."""

from pathlib import Path
from typing import Any

import numpy as np

from accent.corpus.table import Table
from accent.identification.fusion.model import Fusions
from accent.identification.rows import HeardTable
from accent.identification.scores import load_scores
from accent.identification.validation import CLIP_SCORES
from accent.report import lengths, novelty
from accent.report.about import CORPUS, corpus_rows, write_about
from accent.report.accuracy import PREDICTIONS, Results
from accent.report.speakers import SPEAKERS, speaker_rows
from accent.scoring.statistics import INTERVAL
from accent.tsv import read_tsv, write_tsv


def tabulate(
    table: Table,
    fused: list[Path],
    families: list[Path],
    estimators: list[Path],
    others: list[Path],
    seed: int,
    accuracy: Path,
) -> None:
    results, folder = Results(table, seed), accuracy.parent
    for path in [*fused, *families, *estimators, *others]:
        results.add(load_scores(path), family=path in families + estimators)
    further = ["balanced", "per_speaker", "speakers", "inner", "gap", "log_loss", "calibration_error"]
    write_tsv(accuracy, ["system", "n", "accuracy", *INTERVAL, *further], results.accuracy())
    rows = (row for name in results.systems for row in results.predictions(name).to_numpy().tolist())
    write_tsv(folder / "predictions.tsv", PREDICTIONS, rows)
    header = ["first", "second", "difference", *INTERVAL, "p", "p_mcnemar"]
    write_tsv(folder / "comparisons.tsv", header, results.comparisons())
    write_tsv(folder / "confusions.tsv", ["system", "accent", "predicted", "n"], results.confusions())
    write_tsv(folder / "gender.tsv", ["system", "gender", "n", "accuracy", *INTERVAL], results.by_gender())


def tabulate_seconds(heard: HeardTable, scores: list[Path], seed: int, seconds: Path) -> None:
    files = ((load_scores(path), load_scores(path.with_name(CLIP_SCORES))) for path in scores)
    write_tsv(seconds, lengths.HEADER, lengths.by_length(heard, files, seed))


def tabulate_unknown(table: Table, fusions: list[Path], found: list[Path], unknown: Path) -> None:
    used = {(Fusions.load(path).familiar, path.parent.name) for path in fusions}
    files = [dict(np.load(path)) for path in found if path.parts[-3:-1] in used]
    write_tsv(
        unknown, novelty.HEADER, novelty.left_out(table, [it for it in files if len(it["familiarity"])])
    )


def tabulate_speakers(table: Table, fused: list[Path], wer: Path | None, speakers: Path) -> None:
    rows = speaker_rows(table, [load_scores(path)[0] for path in fused], read_tsv(wer) if wer else [])
    write_tsv(speakers, SPEAKERS, rows)


def describe(
    table: Table,
    config: dict[str, Any],
    versions: dict[str, str],
    notes: list[str],
    synthetic: bool,
    rate: int,
    corpus: Path,
    about: Path,
) -> None:
    write_tsv(corpus, CORPUS, corpus_rows(table))
    write_about(about, synthetic, versions, config, notes, rate=rate)
