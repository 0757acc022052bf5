from dataclasses import astuple

import pytest

from accent.recognition.pools import Pool, Speaker


def pool(least=1000, seed=0, **seconds):
    """Speakers are named by accent, gender and a number."""
    return Pool([Speaker(key, key[0], key[1]) for key in sorted(seconds)], seconds, least, seed)


def test_too_little_speech_backs_off_step_by_step():
    speakers = pool(af1=600, af2=600, am1=600, bm1=600)
    assert astuple(speakers.of_accent("a", "f"))[:3] == ({"af1": 1, "af2": 1}, 1200, "")
    assert astuple(speakers.of_accent("a", ""))[:3] == ({"af1": 1, "af2": 1, "am1": 1}, 1800, "")
    assert speakers.of_accent("a", "m").backoff == "the accent, both genders"
    assert astuple(speakers.of_accent("b", "m"))[:3] == (
        {"am1": 1, "bm1": 1},
        1200,
        "all accents, the same gender",
    )
    assert pool(af1=600, bm1=600).of_accent("a", "f").backoff == "all speakers"
    assert astuple(pool(af1=600).of_accent("a", "f"))[:3] == ({}, 0, "the baseline")


def test_a_talkative_speaker_counts_no_more_than_the_typical_one():
    assert pool(af1=1000, af2=2000, af3=200_000).pooled("f").weights == {"af1": 1, "af2": 1, "af3": 0.01}


@pytest.mark.parametrize("seed", range(5))
def test_mixed_has_as_much_speech_from_each_other_accent_in_turn(seed):
    seconds = {f"{accent}{gender}{n}": 900 + 50 * n for accent in "abcd" for gender in "fm" for n in range(3)}
    speakers = pool(seed=seed, **seconds)
    mixed = speakers.mixed("a", "f")
    assert sum(seconds[key] * weight for key, weight in mixed.weights.items()) == pytest.approx(2800)
    assert speakers.of_accent("a", "f").seconds == pytest.approx(2800)
    assert {key[:2] for key in mixed.weights} == {"bf", "cf", "df"}
    assert not mixed.backoff


def test_mixed_says_when_it_cannot_match():
    assert (
        pool(af1=1000, af2=1000, bf1=1000, bm1=1000).mixed("a", "f").backoff == "other accents, both genders"
    )
    assert pool(af1=1000, af2=1000, bf1=1000).mixed("a", "f").backoff == "all other accents, with less speech"
