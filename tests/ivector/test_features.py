import numpy as np
import pytest
from scipy import fft, stats

from accent.identification.ivector.features import Features, features, warp

RATE = 8000


def bursts(seed=0, gain=3000):
    """A second of faint noise, two of loud coloured noise, and a faint second again."""
    rng = np.random.default_rng(seed)
    loud = np.convolve(rng.normal(size=2 * RATE), [1, 0.8, 0.3], "same")
    faint = rng.normal(size=(2, RATE)) / 300
    return np.rint(gain * np.concatenate([faint[0], loud, faint[1]])).astype(np.int16)


def textbook_mfcc(samples):
    padded = np.pad(samples.astype(float), (60, 240), mode="symmetric")
    frames = np.array([padded[start : start + 240] for start in range(0, len(samples) - 59, 120)])
    frames -= frames.mean(axis=1, keepdims=True)
    energy = np.log((frames**2).sum(axis=1))
    frames -= 0.97 * np.hstack([frames[:, :1], frames[:, :-1]])
    power = np.abs(fft.rfft(frames * np.hanning(240) ** 0.85, 256)) ** 2
    mel = 1127 * np.log1p(np.array([20, *fft.rfftfreq(256, 1 / RATE)]) / 700)
    edges = np.linspace(mel[0], mel[-1], 25)
    bank = np.array([np.interp(mel[1:], edges[i : i + 3], [0, 1, 0]) for i in range(23)])
    cepstra = fft.dct(np.log(power @ bank.T), norm="ortho")[:, :13]
    cepstra *= 1 + 11 * np.sin(np.pi * np.arange(13) / 22)
    cepstra[:, 0] = energy
    return cepstra


def test_features_match_a_textbook_computation():
    samples = bursts()
    cepstra = textbook_mfcc(samples)
    speech = np.flatnonzero(cepstra[:, 0] > 15)
    at = lambda offset: cepstra[np.clip(speech + offset, 0, len(cepstra) - 1), :7]  # noqa: E731
    shifted = np.hstack([(at(3 * block + 1) - at(3 * block - 1)) / 2 for block in range(7)])
    warped = stats.norm.ppf((stats.rankdata(cepstra[speech], axis=0) - 0.5) / len(speech))

    [(_, computed)] = features({"a": samples}, RATE, Features(halved=False))

    assert computed.shape == (len(speech), 62)
    assert len(speech) == pytest.approx(2 / 0.015, abs=3)
    np.testing.assert_allclose(computed[:, 13:], shifted, atol=0.01)
    assert np.mean(np.abs(computed[:, :13] - warped) < 1e-4) > 0.99


def test_a_quiet_recording_keeps_its_speech_and_neighbours_change_nothing():
    alone = dict(features({"a": bursts()}, RATE))
    together = dict(features({"0": bursts(1), "a": bursts(), "quiet": bursts(gain=300)}, RATE))
    np.testing.assert_array_equal(alone["a"], together["a"])
    assert len(together["quiet"]) == len(alone["a"])


@pytest.mark.parametrize("count", [1, 2, 199, 200, 201, 777])
def test_warping_matches_brute_force(count):
    frames = np.random.default_rng(count).exponential(size=(count, 3)).astype(np.float32)
    window = min(count, 200)
    expected = []
    for place, frame in enumerate(frames):
        start = min(max(place - window // 2, 0), count - window)
        expected.append(stats.norm.ppf(((frames[start : start + window] < frame).sum(axis=0) + 0.5) / window))
    np.testing.assert_allclose(warp(frames), expected, atol=1e-5)
    np.testing.assert_array_equal(warp(frames), warp(4 * frames))
