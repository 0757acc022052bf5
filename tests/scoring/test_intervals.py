import numpy as np
import pytest
from scipy import special, stats

from accent.scoring.intervals import Rate, gap, paired
from accent.scoring.statistics import holm


def test_many_speakers_give_students_paired_interval():
    differences = np.random.default_rng(0).integers(-9, 20, 2000)
    expected = stats.ttest_1samp(differences / 50, 0).confidence_interval()
    assert paired(differences, [50] * 2000)[1:3] == pytest.approx(tuple(expected), abs=2e-4)


def test_many_speakers_give_welchs_test():
    errors = np.random.default_rng(1).binomial(100, np.repeat([0.3, 0.305], 2000)) * 10
    own = np.arange(4000) < 2000
    difference, *interval, p = gap(*(Rate(errors * side, 1000 * side) for side in (own, ~own)))
    expected = stats.ttest_ind(errors[own] / 1000, errors[~own] / 1000, equal_var=False)
    assert interval == pytest.approx(list(expected.confidence_interval()), abs=3e-5)
    assert p == pytest.approx(expected.pvalue, rel=0.1) and difference < 0


def test_speakers_on_both_sides_are_their_own_controls():
    random = np.random.default_rng(2)
    errors = random.integers(100, 500, 200)
    more = errors + random.integers(-10, 30, 200)
    assert gap(Rate(more, [1000] * 200), Rate(errors, [1000] * 200))[3] < 0.05
    assert stats.ttest_ind(more, errors).pvalue > 0.3


@pytest.mark.parametrize(("count", "inequality"), [(5, 0), (5, 1), (12, 1.5)])
def test_few_and_unequal_speakers_are_covered(count, inequality):
    random = np.random.default_rng(3)
    truth = stats.norm.expect(lambda effect: special.expit(effect - 1.5))
    words = np.ceil(60 * random.lognormal(0, inequality, (1000, count + 40))).astype(int)
    errors = random.binomial(words, special.expit(random.normal(-1.5, 1, words.shape)))
    own, covered, alarms, mended = np.arange(count + 40) < count, [], [], []
    for wrong, said in zip(errors, words, strict=True):
        first, second = Rate(wrong * own, said * own), Rate(wrong * ~own, said * ~own)
        low, high = first.interval()
        covered.append(low <= truth <= high)
        _, low, high, _ = paired(random.binomial(wrong * own, random.beta(1, 4, len(own))), said * own)
        mended.append(low <= truth / 5 <= high)
        _, low, high, p = gap(first, second)
        alarms.append(p < 0.05)
        assert (p < 0.05) == (low > 0 or high < 0) or p == pytest.approx(0.05, abs=0.001)
    assert 0.935 < np.mean(covered) < 0.99 and 0.005 < np.mean(alarms) < 0.065
    assert np.mean(mended) > 0.935


def test_no_errors_is_not_certainty_and_one_speaker_is_no_interval():
    low, high = Rate([0] * 10, [30] * 10).interval()
    assert low == 0 and 3 / 300 < high < 0.05
    assert np.isnan(Rate([3, 0], [9, 0]).interval()).all()


def test_holm_skips_tests_that_were_not_made():
    assert holm([0.04, np.nan, 0.01, 0.03, 0.9]) == pytest.approx(
        [0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True
    )
