import math

import numpy as np
import pytest
from scipy import stats

from accent.scoring.statistics import bootstrap_interval, mcnemar, permutation_test, speaker_sums


def test_speaker_sums_follow_sorted_speakers():
    assert speaker_sums(["b", "a", "b"], [[1, 2], [3, 4], [5, 6]]).tolist() == [[3, 4], [6, 8]]


def test_bootstrap_agrees_with_scipy():
    random = np.random.default_rng(0)
    totals = random.integers(5, 60, 80)
    counts = random.binomial(totals, random.uniform(0.1, 0.6, 80))
    expected = stats.bootstrap(
        (counts, totals),
        lambda c, t, axis: c.sum(axis) / t.sum(axis),
        paired=True,
        method="percentile",
        random_state=1,
    ).confidence_interval
    assert bootstrap_interval(counts, totals) == pytest.approx(expected, abs=0.003)
    both = bootstrap_interval(np.column_stack([counts, totals]), totals)
    assert both[:, 0] == pytest.approx(bootstrap_interval(counts, totals))
    assert both[:, 1].tolist() == [1, 1]


def test_bootstrap_survives_speakers_with_nothing_to_count():
    assert bootstrap_interval([0, 1], [0, 2]).tolist() == [0.5, 0.5]
    assert np.isnan(bootstrap_interval([], [])).all()


@pytest.mark.parametrize(("speakers", "tolerance"), [(10, 1e-12), (60, 0.02)])
def test_permutation_test_agrees_with_scipy(speakers, tolerance):
    first, second = np.random.default_rng(2).integers(0, 9, (2, speakers))
    expected = stats.permutation_test(
        (first, second), lambda a, b, axis: (a - b).sum(axis), permutation_type="samples", random_state=1
    )
    assert permutation_test(first, second) == pytest.approx(expected.pvalue, abs=tolerance)
    assert permutation_test(first, first) == 1


@pytest.mark.parametrize(("wins", "losses"), [(0, 5), (7, 7), (12, 30), (500, 560)])
def test_mcnemar_is_the_binomial_test(wins, losses):
    first = [True] * wins + [False] * losses + [True, False]
    second = [False] * wins + [True] * losses + [True, False]
    tail = sum(math.comb(wins + losses, fewer) for fewer in range(wins + 1)) / 2 ** (wins + losses)
    assert mcnemar(first, second) == pytest.approx(min(1, 2 * tail))
    assert mcnemar(first, first) == 1
