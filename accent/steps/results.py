"""The tables of accent-identification results."""

from pathlib import Path

from accent.corpus.table import Table
from accent.report.accuracy import Results
from accent.scores import load_scores
from accent.tsv import write_tsv

INTERVAL = ["ci_low", "ci_high"]


def tabulate(
    table: Table,
    fused: list[Path],
    families: list[Path],
    others: list[Path],
    seed: int,
    accuracy: Path,
    predictions: Path,
    comparisons: Path,
    confusions: Path,
    gender: Path,
) -> None:
    results = Results(table, seed)
    for path in [*fused, *families, *others]:
        results.add(load_scores(path), family=path in families)
    further = ["balanced", "per_speaker", "speakers", "inner", "gap", "log_loss", "calibration_error"]
    write_tsv(accuracy, ["system", "n", "accuracy", *INTERVAL, *further], results.accuracy())
    header = ["system", "id", "speaker", "fold", "accent", "predicted", "probability"]
    write_tsv(predictions, header, results.predictions())
    write_tsv(
        comparisons, ["first", "second", "difference", *INTERVAL, "p", "p_mcnemar"], results.comparisons()
    )
    write_tsv(confusions, ["system", "accent", "predicted", "n"], results.confusions())
    write_tsv(gender, ["system", "gender", "n", "accuracy", *INTERVAL], results.by_gender())
