import pytest

from accent.report.figures import wer_by_accent, wer_by_seconds
from accent.report.findings import Findings
from accent.report.page import stage_times
from accent.tsv import write_tsv

WER = {"B0": (30, 0), "B2": (20, 0), "S0-90": (24, 90), "S0": (27, 30), "A1": (21, 30), "pooled": (22, 0)}


def recognised(folder, difference=-1, p=0.5):
    shifts = {"all": 0, "far": 5, "near": -5}
    rows = [
        (name, accent, *[wer + by] * 3) for name, (wer, _) in WER.items() for accent, by in shifts.items()
    ]
    write_tsv(folder / "wer.tsv", ["condition", "accent", "wer", "ci_low", "ci_high"], rows)
    rows = [(name, "described", seconds) for name, (_, seconds) in WER.items()]
    write_tsv(folder / "conditions.tsv", ["condition", "description", "own_seconds"], rows)
    rows = [("A1", "pooled", difference, p), ("B2", "pooled", -9, 0.001)]
    write_tsv(folder / "wer_tests.tsv", ["condition", "against", "difference", "p"], rows)
    return Findings(folder.iterdir())


@pytest.mark.parametrize(
    ("difference", "p", "verdict"),
    [(-1, 0.01, "selecting by accent pays"), (1, 0.01, "one model for everyone"), (-1, 0.2, "no gain")],
)
def test_selection_is_judged_by_its_own_test_against_the_pooled_model(tmp_path, difference, p, verdict):
    figures, judgement = recognised(tmp_path, difference, p).recognition()
    assert "30.0% for B0" in figures and "21.0% for A1" in figures
    assert verdict in judgement and ("below" in judgement) == (difference < 0)


def test_word_error_is_drawn_in_the_papers_order(tmp_path):
    run = recognised(tmp_path)
    (axes,) = wer_by_accent(run).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["near", "far"]
    (axes,) = wer_by_seconds(run).axes
    curves = {curve.get_label(): curve[0].get_xydata().tolist() for curve in axes.containers}
    assert curves == {"S0": [[30, 27], [90, 24]], "A1": [[30, 21]]}


def test_times_add_up_by_rule_and_skip_unfinished_jobs(tmp_path):
    finished = "a command\nFinished a.b in 2.50 s (1.00 s of CPU)\n"
    (tmp_path / "train").mkdir()
    for name, text in {
        "train/0": finished,
        "train/1": finished,
        "train/2": "killed",
        "list": finished,
    }.items():
        (tmp_path / f"{name}.log").write_text(text)
    assert stage_times(tmp_path).rows == [["train", "2", "5.0", "2.0"], ["list", "1", "2.5", "1.0"]]
