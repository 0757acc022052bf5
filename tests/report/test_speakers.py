"""The table of speakers, and two runs compared on them."""

import json

import numpy as np
import pytest
from scipy.stats import binomtest
from support import accent

from accent.corpus.table import Table
from accent.identification.scores import TEST, ScoreTable
from accent.report.speakers import SPEAKERS, speaker_rows
from accent.tsv import write_tsv


def test_the_least_likely_label_goes_first_and_one_who_only_trains_has_inner_scores():
    keys, ones = np.array(["a-1", "a-2", "b-1", "c-1"]), np.ones(4, bool)
    columns = {
        "key": keys,
        "speaker_key": list("aabc"),
        "speaker": list("AABC"),
        "accent": list("xxyx"),
        "test": ones,
    }
    table = Table(
        columns
        | {"fold": [0, 0, 1, -1], "fold_name": list("001-"), "gender": list("ffmm"), "seconds": [1, 3, 2, 2]}
    )
    first = np.log([[0.5, 0.5], [0.9, 0.1], [0.5, 0.5], [0.01, 0.99]])
    second = np.log([[0.1, 0.9], [0.1, 0.9], [0.6, 0.4], [0.01, 0.99]])
    folds = [
        ScoreTable("fused", keys, np.array(["x", "y"]), *it)
        for it in ((first, np.array([TEST, TEST, 0, 0])), (second, np.array([0, 0, TEST, 0])))
    ]
    wer = [{"condition": name, "speaker": "B", "wer": rate} for name, rate in (("B0", "20"), ("best", "5"))]
    rows = [dict(zip(SPEAKERS, row, strict=True)) for row in speaker_rows(table, folds, wer)]
    assert [(it["speaker"], it["predicted"], it["wer"], it["doubtful"]) for it in rows] == [
        ("C", "y", "", "yes"),
        ("B", "x", "20", ""),
        ("A", "x", "", ""),
    ]
    assert [it["probability"] for it in rows] == pytest.approx([0.01, 0.4, 1 / (1 + 9**-0.75)], abs=1e-3)


def write_run(folder, seed, right, errors):
    (folder := folder / "results").mkdir(parents=True)
    (folder / "about.json").write_text(
        json.dumps({"config": {"seed": seed, "asr": {"a": 1}}, "versions": {}})
    )
    write_tsv(folder / "accuracy.tsv", ["system", "log_loss"], [["fused", 1]])
    rows = [["fused", speaker, "x", "xy"[not own]] for speaker, own in right.items()]
    write_tsv(folder / "predictions.tsv", ["system", "speaker", "accent", "predicted"], rows)
    write_tsv(
        folder / "wer_speakers.tsv",
        ["condition", "speaker", "words", "errors"],
        [["B0", *it] for it in errors],
    )


def test_runs_are_compared_on_the_speakers_that_they_share(tmp_path):
    write_run(
        tmp_path / "a",
        0,
        {n: n < 3 for n in range(10)} | {"only": True},
        [(0, 10, 5), (1, 30, 3), ("only", 5, 5)],
    )
    write_run(tmp_path / "b", 1, {n: n > 0 for n in reversed(range(10))}, [(1, 30, 0), (0, 10, 2)])
    lines = [line.split() for line in accent("compare", "a", "b/results", cwd=tmp_path).stdout.splitlines()]
    accuracy, error = (next(line for line in lines if line[:1] == [name]) for name in ("fused", "B0"))
    assert ["seed", "0", "1"] in lines and not any("asr.a" in line for line in lines)
    assert accuracy[1:5] == ["10", "30.0", "90.0", "+60.0"] and error[1:5] == ["2", "20.0", "5.0", "-15.0"]
    assert float(accuracy[-1]) == pytest.approx(binomtest(1, 8).pvalue, abs=0.001)
    assert "holds no results" in accent("compare", "a", ".", cwd=tmp_path, check=False).stderr
