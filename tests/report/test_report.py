import json

import numpy as np
import pytest

from accent.report.figures import confusions, wer_by_seconds
from accent.report.findings import Findings
from accent.report.ivectors import projections
from accent.report.page import stage_times
from accent.report.statements import recognition
from accent.report.tables import distinctive
from accent.report.word_error import answers
from accent.report.word_error_figure import wer_by_accent
from accent.report.word_error_tables import wer_tests
from accent.tsv import write_tsv
from accent.workflow.times import closing_line, times_by_rule

WER = {"B0": (30, 0), "B2": (20, 0), "S0-90": (24, 90), "S0": (27, 30), "A1": (21, 30), "pooled": (22, 0)}


def recognised(folder, difference=-1, p=0.5, adapted=60.0):
    shifts = {"all": 0, "far": 5, "near": -5}
    rows = [
        (name, accent, *[wer + by] * 3) for name, (wer, _) in WER.items() for accent, by in shifts.items()
    ]
    write_tsv(folder / "wer.tsv", ["condition", "accent", "wer", "ci_low", "ci_high"], rows)
    rows = [(name, "described", seconds, adapted) for name, (_, seconds) in WER.items()]
    write_tsv(folder / "conditions.tsv", ["condition", "description", "own_seconds", "others_seconds"], rows)
    rows = [("A1", "pooled", difference, p), ("B2", "pooled", -9, 0.001)]
    write_tsv(folder / "wer_tests.tsv", ["condition", "against", "difference", "p"], rows)
    return Findings(folder.iterdir())


@pytest.mark.parametrize(
    ("difference", "p", "verdict"),
    [(-1, 0.01, "selecting by accent pays"), (1, 0.01, "one model for everyone"), (-1, 0.2, "no gain")],
)
def test_selection_is_judged_by_its_own_test_against_the_pooled_model(tmp_path, difference, p, verdict):
    figures, judgement = recognition(recognised(tmp_path, difference, p))
    assert "30.0% for Unadapted (B0)" in figures and "21.0% for Accent by phones (A1)" in figures
    assert verdict in judgement and ("below" in judgement) == (difference < 0)


def test_a_control_that_adapted_to_nothing_proves_nothing(tmp_path):
    _, judgement = recognition(recognised(tmp_path, -9, 0.001, adapted=0.0))
    assert "backed off to the baseline" in judgement and "pays" not in judgement


def test_word_error_is_drawn_in_the_papers_order(tmp_path):
    run = recognised(tmp_path)
    panels = wer_by_accent(run).axes
    assert [axes.get_title().rpartition("(")[2][:-1] for axes in panels] == list(WER)
    assert [label.get_text() for label in panels[0].get_yticklabels()] == ["near", "far"]
    assert panels[1].collections[1].get_offsets().tolist() == [[15, 0], [25, 1]]
    (axes,) = wer_by_seconds(run).axes
    curves = {curve.get_label(): curve[0].get_xydata().tolist() for curve in axes.containers}
    assert curves == {"Own speech (S0)": [[30, 27], [90, 24]], "Accent by phones (A1)": [[30, 21]]}


def test_times_add_up_by_rule(tmp_path):
    (tmp_path / "train").mkdir()
    for name in ("train/0", "train/1", "list"):
        (tmp_path / f"{name}.log").write_text(f"{'said ' * 100}\n{closing_line('a.step', 2.5)}\n")
    (tmp_path / "train/2.log").write_text("still at work")
    seconds = {rule: [job.wall for job in jobs] for rule, jobs in times_by_rule(tmp_path).items()}
    assert stage_times(seconds).rows == [["train", "2", "5.0"], ["list", "1", "2.5"]]


@pytest.mark.parametrize("text", ["all", "training"])
def test_the_headline_itself_says_when_the_prompts_were_known(tmp_path, text):
    (tmp_path / "about.json").write_text(json.dumps({"config": {"asr": {"lm": {"corpus_text": text}}}}))
    assert ("prompts known" in recognition(recognised(tmp_path))[0]) == (text == "all")
    rows = [(name, "all", 20, "", "") for name in ("B0", "neural/B0")]
    write_tsv(tmp_path / "wer.tsv", ["condition", "accent", "wer", "ci_low", "ci_high"], rows)
    (tmp_path / "scoring.json").write_text(json.dumps({"baselines": ["B0", "neural/B0"]}))
    assert ["prompts known" in it for it in answers(Findings(tmp_path.iterdir()))] == [text == "all", False]


def test_the_test_against_the_baseline_is_shown_and_chance_findings_are_not(tmp_path):
    write_tsv(
        tmp_path / "wer_tests.tsv",
        ["condition", "against", "difference", "ci_low", "p", "p_corrected"],
        [["B2", "B0", -9, "", 0.001, 0.02]],
    )
    write_tsv(
        tmp_path / "distinctive.tsv",
        ["accent", "phone", "p"],
        [["a", "r", 0.001], ["a", "s", 0.06], ["b", "t", 1.0]],
    )
    run = Findings(tmp_path.iterdir())
    assert wer_tests(run).rows == [["True accent (B2)", "Unadapted (B0)", "-9.0", "0.001", "0.02"]]
    assert distinctive(run).rows == [["a", "r", "0.001"]]


def test_long_labels_leave_a_figure_its_room(tmp_path):
    labels = [f"{'India and South Asia, ' * 4}{n}{', Pakistan' * 4}" for n in range(3)]
    write_tsv(tmp_path / "accuracy.tsv", ["system", "log_loss"], [["fused", 1]])
    write_tsv(
        tmp_path / "confusions.tsv",
        ["system", "accent", "n"],
        [["fused", a, 1] for a in labels for _ in labels],
    )
    figure = confusions(Findings(tmp_path.iterdir()))
    figure.set_layout_engine("constrained")
    figure.draw_without_rendering()
    assert figure.axes[0].get_position().height > 0.4
    assert len({label.get_text() for label in figure.axes[0].get_yticklabels()}) == 3


def test_two_labels_are_drawn_along_their_one_direction():
    figure = projections({"LDA": np.arange(6.0)[:, None], "accents": np.array(list("ababab"))})
    first, second = (dots.get_offsets().data for dots in figure.axes[0].collections)
    assert first[:, 0].tolist() == [0, 2, 4] and first[:, 1].max() < 0.5 < second[:, 1].min()
