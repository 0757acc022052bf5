from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax

from accent.identification.fusion.model import Fusions, lengths_of
from accent.identification.fusion.training import cross_fit, fit, fuse_families, memberships
from accent.identification.rows import Rows
from accent.identification.scores import given
from accent.report.accuracy import calibration_error


def evidence(rows, seed=0, shares=(0.25,) * 4):
    """A lead of `a` in unit noise has the log likelihood ratio `a` times the score."""
    random = np.random.default_rng(seed)
    labels = random.choice(4, rows, p=shares)
    leads = {"strong": 1.5, "weak": 0.6, "useless": 0, "wrong": -0.5}
    return {
        name: lead * np.eye(4)[labels] + random.normal(size=(rows, 4)) for name, lead in leads.items()
    }, labels


def test_fusion_recovers_the_true_posterior():
    shares = np.array([0.5, 0.3, 0.1, 0.1])
    scores, labels = evidence(20_000, shares=shares)
    scores["weak"] = 1000 * scores["weak"] + 77
    fusion = fit(scores, labels, np.ones(len(labels)))
    assert np.array(fusion.weights) * [1, 1000, 1, 1] == pytest.approx([1.5, 0.6, 0, 0], abs=0.05)
    assert log_softmax(fusion.offsets) == pytest.approx(np.log(shares), abs=0.06)
    assert calibration_error(fusion.log_probabilities(scores), labels) < 0.015


def test_fusion_of_few_speakers_is_not_worse_than_its_best_member():
    (scores, labels), (fresh, truth) = evidence(60), evidence(5000, seed=1)
    fused = fit(scores, labels, np.ones(60)).log_probabilities(fresh)
    assert np.mean(fused.argmax(axis=1) == truth) > np.mean(fresh["strong"].argmax(axis=1) == truth) - 0.01


def test_perfect_and_constant_members_give_finite_probabilities():
    labels = np.arange(12) % 4
    scores = {"perfect": np.eye(4)[labels], "constant": np.zeros((12, 4))}
    best = np.exp(fit(scores, labels, np.ones(12)).log_probabilities(scores)).max(axis=1)
    assert ((best > 0.8) & (best < 0.99)).all()


def test_a_freak_score_counts_no_more_than_the_widest_in_training():
    scores, labels = evidence(500)
    fusion = fit(scores, labels, np.ones(500))
    row = dict.fromkeys(scores, np.zeros((1, 4))) | {"strong": np.array([[5.0, 0, 0, 0]])}
    fused = fusion.log_probabilities(row | {"weak": np.array([[0, 1000.0, 0, 0]])})
    assert fused.argmax() == 0 and fused.min() > -10


def rows_with(labels, seconds=5.0):
    places, ones = np.arange(len(labels)), np.ones(len(labels))
    return Rows(np.array(list("abcd")), places, places, labels, ones, places % 5, ones > 0, seconds * ones)


def test_no_row_is_fused_with_its_own_label(tmp_path):
    scores, labels = evidence(100)
    rows = rows_with(labels)
    fusion, fused = cross_fit(scores, rows)
    _, changed = cross_fit(scores, rows_with(np.where(rows.inner == 0, 0, labels)))
    assert (changed == fused).all(axis=1).tolist() == (rows.inner == 0).tolist()
    Fusions(list("abcd"), {"fused": fusion}).save(tmp_path)
    assert Fusions.load(tmp_path).fusions["fused"] == fusion


def test_probabilities_are_calibrated_at_every_length():
    """The mean of `t` seconds of unit noise with a lead of 0.5 has the true weight `t / 2`."""
    chance = np.random.default_rng(0)
    labels, seconds = chance.integers(4, size=(2, 20_000)), chance.choice([1.0, 3.0, 9.0, 27.0], 20_000)
    seen, fresh = (
        {"one": np.eye(4)[own] / 2 + chance.normal(size=(20_000, 4)) / seconds[:, None] ** 0.5}
        for own in labels
    )
    fusions, _ = fuse_families(seen, rows_with(labels[0], seconds), [])
    assert fusions.fusions["fused"].weights == pytest.approx([0.5, 1.5, 4.5, 13.5], rel=0.15)
    by_length = fusions.apply(fresh, seconds)["fused"]
    flat = fit(seen, labels[0], np.ones(20_000)).log_probabilities(fresh)
    for rows in (seconds == 1, seconds == 27):
        assert calibration_error(by_length[rows], labels[1][rows]) < 0.03
        assert calibration_error(flat[rows], labels[1][rows]) > 0.1


def test_a_row_whose_transcript_is_of_no_use_is_fused_without_it():
    scores, labels = evidence(200)
    scores["strong"][::4] = np.nan
    fusions, inner = fuse_families(scores, rows_with(labels), ["strong"])
    for fused in (inner, fusions.apply(scores, None)):
        same = (fused["fused-with-text"] == fused["fused"]).all(axis=1)
        assert same.tolist() == np.isnan(scores["strong"][:, 0]).tolist()


@pytest.mark.parametrize(("judges", "chosen"), [(["useless", "weak"], "weak"), ([], None)])
def test_the_most_accurate_family_that_is_able_judges_familiarity(judges, chosen):
    scores, labels = evidence(200)
    assert fuse_families(scores, rows_with(labels), [], judges=judges)[0].familiar == chosen


@pytest.mark.parametrize("member", ["wrong", "useless"])
def test_a_fusion_that_knows_only_the_commonest_accent_gives_no_answer(member):
    scores, labels = evidence(36, shares=(0.85, 0.05, 0.05, 0.05))
    fusions, _ = fuse_families({member: scores[member]}, rows_with(labels), [])
    assert not fusions.learnt("fused") and not given(fusions.apply(scores, None)["fused"]).any()


def test_only_fused_with_text_needs_a_transcript():
    assert memberships(["ivector"], []) == {"fused": ["ivector"]}
    assert memberships(["aligned"], ["aligned"]) == {"fused-with-text": ["aligned"]}
    assert memberships(["phonotactic", "ivector", "aligned", "encoder"], ["aligned"]) == {
        "fused": ["encoder", "ivector", "phonotactic"],
        "fused-with-text": ["aligned", "encoder", "ivector", "phonotactic"],
        "fused/ivector+phonotactic": ["ivector", "phonotactic"],
    }


def test_calibration_error_by_hand():
    probabilities = np.array([[0.95, 0.05], [0.95, 0.05], [0.35, 0.65], [0.35, 0.65]])
    assert calibration_error(np.log(probabilities), np.array([0, 1, 1, 1])) == pytest.approx(
        (0.45 + 0.35) / 2
    )


def test_a_few_clips_among_many_long_rows_still_get_weights_and_a_sample_of_their_own():
    seconds = np.r_[np.full(6000, 25.0), np.resize([1.0, 3, 10], 60)]
    rows = replace(rows_with(np.arange(6060) % 4, seconds), whole=seconds > 20, speakers=np.arange(6060) % 20)
    assert lengths_of(rows.seconds, rows.whole) == pytest.approx([1, 2.92, 8.55, 25], abs=0.01)
    sample = rows.sample(100)
    assert np.bincount(sample.whole).tolist() == [60, 100]
    assert np.bincount(sample.whole, sample.weights) == pytest.approx([20, 20])
