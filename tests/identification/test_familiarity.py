import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from accent.identification.familiarity import PENALTY, THRESHOLD, Familiarity, Learner
from accent.identification.rows import Rows
from accent.report.novelty import auroc

CENTRES = np.random.default_rng(0).normal(size=(5, 60))


def speech(count, seed, accents=5):
    """Short rows are the noisier."""
    chance, labels = np.random.default_rng(seed), np.arange(count) % accents
    seconds, places = chance.choice([2.0, 20.0], count), np.arange(count)
    vectors = CENTRES[labels] + 2 * chance.normal(size=(count, 60)) / seconds[:, None] ** 0.5
    names = np.array(list("abcde"))[:accents]
    return vectors, Rows(
        names, places, places, labels, np.ones(count), places // accents % 5, places >= 0, seconds
    )


def test_an_accent_that_is_left_out_is_as_if_it_had_never_been_there():
    vectors, rows = speech(200, 1)
    learner, known = Learner(vectors, rows), rows.labels != 2
    points = np.c_[learner.points, np.ones(200)]
    peer = Ridge(PENALTY, fit_intercept=False).fit(
        points[known], np.eye(5)[rows.labels[known]][:, [0, 1, 3, 4]]
    )
    np.testing.assert_allclose(learner.fit(2).weights, peer.coef_.T[:-1], atol=1e-4)


def test_known_speech_is_seldom_turned_away_at_any_length_and_an_unknown_accent_is(tmp_path):
    Learner(*speech(1000, 1)).fit(4).save(tmp_path)
    vectors, rows = speech(10_000, 2)
    refused = Familiarity.load(tmp_path)(vectors, rows.seconds) < THRESHOLD
    for seconds in (2, 20):
        assert 0.01 < refused[(rows.seconds == seconds) & (rows.labels < 4)].mean() < 0.06
    assert refused[(rows.seconds == 20) & (rows.labels == 4)].mean() > 0.9


def test_few_speakers_turn_nobody_away():
    found = Learner(*speech(20, 1, accents=2)).fit()
    vectors, rows = speech(100, 2)
    assert (found(vectors, rows.seconds) > THRESHOLD).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_area_is_scikit_learns(seed):
    chance = np.random.default_rng(seed)
    values, known, weights = chance.integers(9, size=50), chance.random(50) < 0.7, chance.random(50)
    assert auroc(values, known, weights) == pytest.approx(roc_auc_score(known, values, sample_weight=weights))
