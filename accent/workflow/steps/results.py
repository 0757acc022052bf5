"""The tables of accent identification, and what a run was run on."""

import json
import platform
from pathlib import Path
from typing import Any

import pandas as pd

from accent import __version__
from accent.corpus.table import Table
from accent.files import read_json
from accent.identification.lengths import HEADER
from accent.identification.scores import load_scores
from accent.report.accuracy import PREDICTIONS, Results, by_length, corpus_rows
from accent.scoring.statistics import INTERVAL
from accent.tsv import write_tsv


def tabulate(
    table: Table, fused: list[Path], families: list[Path], others: list[Path], seed: int, accuracy: Path
) -> None:
    results, folder = Results(table, seed), accuracy.parent
    for path in [*fused, *families, *others]:
        results.add(load_scores(path), family=path in families)
    further = ["balanced", "per_speaker", "speakers", "inner", "gap", "log_loss", "calibration_error"]
    write_tsv(accuracy, ["system", "n", "accuracy", *INTERVAL, *further], results.accuracy())
    rows = (row for name in results.systems for row in results.predictions(name).to_numpy().tolist())
    write_tsv(folder / "predictions.tsv", PREDICTIONS, rows)
    header = ["first", "second", "difference", *INTERVAL, "p", "p_mcnemar"]
    write_tsv(folder / "comparisons.tsv", header, results.comparisons())
    write_tsv(folder / "confusions.tsv", ["system", "accent", "predicted", "n"], results.confusions())
    write_tsv(folder / "gender.tsv", ["system", "gender", "n", "accuracy", *INTERVAL], results.by_gender())


def tabulate_seconds(answers: list[Path], seed: int, seconds: Path) -> None:
    heard = pd.DataFrame([row for path in answers for row in read_json(path)], columns=list(HEADER))
    write_tsv(seconds, ["system", "seconds", "heard", "n", "accuracy", *INTERVAL], by_length(heard, seed))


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
    write_tsv(corpus, ["accent", "speakers", "female", "male", "utterances", "minutes"], corpus_rows(table))
    versions = {"accent": __version__, "python": platform.python_version()} | versions
    facts = {"synthetic": synthetic, "rate": rate, "versions": versions, "config": config, "notes": notes}
    about.write_text(json.dumps(facts, indent=2))
