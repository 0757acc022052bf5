"""The checks that keep an accuracy honest."""

from pathlib import Path

from accent.corpus.table import Table
from accent.report.checks import commonest_share, copied, grouped, silent
from accent.report.recordings import copies
from accent.steps.listening import measured
from accent.tsv import read_tsv, write_tsv


def judge(
    table: Table, identified: Table, measures: Path, accuracy: Path, seed: int, duplicates: Path, checks: Path
) -> None:
    found = copies(measured(measures, "fingerprints", table["key"]), table["seconds"], table["speaker_key"])
    named = list(zip(*(table[name].tolist() for name in ("id", "speaker", "fold_name")), strict=True))
    pairs = [(*named[first], *named[second], round(similarity, 4)) for first, second, similarity in found]
    header = ["id", "speaker", "fold", "other_id", "other_speaker", "other_fold", "similarity"]
    write_tsv(duplicates, header, pairs)

    control = next(row for row in read_tsv(accuracy) if row["system"] == "control-silence")
    guessing = commonest_share(identified["accent"][identified["test"] & (identified["fold"] >= 0)])
    verdicts = {"silence": silent(control, guessing), "duplicates": copied(pairs)}
    if (table["group"] != "").any():
        verdicts["group"] = grouped(table, seed)
    rows = [(name, "warning" if warn else "ok", message) for name, (warn, message) in verdicts.items()]
    write_tsv(checks, ["check", "status", "message"], rows)
