"""Finding speech, and the clips and noisy copies that are made of it."""

import numpy as np
import pytest
from support import spoken, tune

from accent.corpus import clips, noisy
from accent.corpus.audio import finish
from accent.corpus.detector import detector
from accent.corpus.listing import load_table
from accent.corpus.spans import seconds_of, spoken_part
from accent.corpus.table import Table
from accent.files import write_json
from accent.kaldi.waves import find_waves, write_waves

SAID = "The nurse found a glass of water"
NOISE = np.random.default_rng(0).normal(size=80000)
TIMES = np.arange(80000) / 8000


@pytest.mark.parametrize("rate", [8000, 16000])
@pytest.mark.parametrize("gain", [1, 0.01])
def test_speech_is_found_where_it_is_at_any_level(rate, gain):
    said = spoken(SAID, rate)
    wave = np.pad(said, (3 * rate, 20 * rate))
    samples = finish(gain * (wave + np.resize(NOISE, len(wave)) / 300).astype(np.float32), rate)
    spans = detector().spans(samples, rate)
    assert (spans[0, 0], spans[-1, 1]) == pytest.approx((3, 3 + len(said) / rate), abs=0.25)
    assert detector().finds_any(samples, rate)
    part = samples[spoken_part(spans, len(samples), rate)]
    assert spoken_part(detector().spans(part, rate), len(part), rate) == slice(0, len(part))


@pytest.mark.parametrize(
    "wave",
    [
        NOISE / 9,
        np.sin(2500 * TIMES) * (TIMES % 1 < 0.5),
        NOISE * np.exp(-40 * (TIMES % 0.4)) / 9,
        *map(tune, [3, 10, 30], range(3), strict=True),
    ],
    ids=["noise", "busy tone", "knocks", "3 s of a tune", "10 s", "30 s"],
)
def test_other_sounds_are_not_speech(wave):
    samples = finish(wave.astype(np.float32), 8000)
    assert not len(detector().spans(samples, 8000)) and not detector().finds_any(samples, 8000)


@pytest.mark.parametrize("seed", range(20))
def test_clips_are_stretches_of_one_speakers_speech_that_keep_their_role(seed, tmp_path):
    chance, count = np.random.default_rng(seed), 1 + seed % 5
    seconds, trains = chance.uniform(2, 25, count), chance.random(count) < 0.7
    keys = [f"a-{row}" for row in range(count)]
    rows = Table({"key": keys, "parents": keys, "train": trains, "test": ~trains})
    audio = [1000 * row + np.arange(int(10 * length), dtype=np.int16) for row, length in enumerate(seconds)]
    spans = {key: np.array([[1, length]]) for key, length in zip(keys, seconds, strict=True)}
    with (tmp_path / "wav.ark").open("wb") as file:
        write_waves(file, zip(keys, audio, strict=True), 10)
    waves = list(find_waves(tmp_path / "wav.ark").values())
    found = [(piece, wave.read()) for piece, wave in clips.cut(rows, waves, spans, 10, seed)]
    assert found and len({piece.key for piece, _ in found} | set(keys)) == len(found) + count
    for piece, samples in found:
        heard = set(samples // 1000)
        assert {keys[row] for row in heard} <= set(piece.parents) and len(set(trains[list(heard)])) == 1
        assert (np.diff(samples) > 0).all() and (samples % 1000).min() >= 9  # the opening silence is left out
        assert 0 < len(samples) <= 10 * piece.own["clip"]
        assert piece.own["clip"] in clips.ANYWHERE or samples[0] % 1000 == 9


def test_noisy_copies_are_seeded_and_still_speech():
    samples = finish(np.tile(spoken(SAID), 20).astype(np.float32), 8000)
    first, again, other = (list(noisy.copies(samples, 8000, seed)) for seed in (0, 0, 1))
    assert all(np.array_equal(one, same) for (_, one), (_, same) in zip(first, again, strict=True))
    assert first[0][0] != other[0][0] and first[-1][0].stop > len(samples) - 8000
    assert [place.start for place, _ in first[1:]] == [place.stop for place, _ in first[:-1]]
    assert np.mean([seconds_of(detector().spans(wave, 8000)) / len(wave) * 8000 for _, wave in first]) > 0.7


def test_a_corpus_of_single_words_has_no_clips(tmp_path):
    (tmp_path / "corpus").mkdir()
    for place, name in enumerate(columns := {"key": ["a-1"], "id": ["a"], "text": [""], "seconds": [0.5]}):
        write_json(tmp_path / f"corpus/{place}.json", columns[name])
    write_json(tmp_path / "corpus/names.json", list(columns))
    (tmp_path / "kept.json").write_text('{"pieces": []}')
    none, rows = load_table(tmp_path, tmp_path / "kept.json", ["clip"]), Table({"key": ["a-1"]})
    assert clips.with_clips(rows, none, {"a-1": np.array([[0.1, 0.5]])})["speech"].tolist() == [0.4]


@pytest.mark.parametrize(("length", "taps"), [(1, 1), (5, 9), (1000, 25), (4096, 1), (20_001, 4000)])
def test_a_convolution_equals_the_direct_sum(length, taps):
    wave, response = (np.random.default_rng(size).normal(size=size) for size in (length, taps))
    np.testing.assert_allclose(
        noisy.convolved(wave, response), np.convolve(wave, response)[:length], atol=1e-3
    )
