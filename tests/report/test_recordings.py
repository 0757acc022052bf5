import io

import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import lfilter

from accent.corpus.copies import _bucketings, copies, fingerprint
from accent.corpus.spectra import band_energies
from accent.corpus.table import Table
from accent.identification.backends.fitted import unit
from accent.report.checks import grouped

RATE = 8000


def babble(seed, seconds=4):
    """A resonance and a level that change ten times a second."""
    random = np.random.default_rng(seed)
    pieces = [
        lfilter(
            [random.uniform(0.002, 0.03)], [1, -1.8 * np.cos(angle), 0.81], random.normal(size=RATE // 10)
        )
        for angle in random.uniform(0.2, 2.8, 10 * seconds)
    ]
    return np.concatenate(pieces)


def as_mp3(samples):
    soundfile.write(file := io.BytesIO(), soxr.resample(samples, RATE, 44100), 44100, format="MP3")
    file.seek(0)
    return soxr.resample(soundfile.read(file)[0], 44100, RATE)


@pytest.mark.parametrize("change", [np.copy, lambda samples: samples / 10, as_mp3])
def test_a_copy_under_another_speaker_is_found(change):
    recordings = [babble(seed) for seed in range(20)]
    recordings += [change(recordings[3]), recordings[7]]
    prints = np.array([fingerprint(band_energies((r * 32767).astype(np.int16), RATE)) for r in recordings])
    seconds = np.array([len(recording) / RATE for recording in recordings])
    assert [pair[:2] for pair in copies(prints, seconds, np.array([*range(21), 7]))] == [(3, 20)]


def test_among_many_rows_of_one_length_hashing_finds_what_comparing_all_does(monkeypatch):
    chance = np.random.default_rng(0)
    prints = unit(chance.standard_normal((6000, 256)) + chance.standard_normal(256)).astype(np.float32)
    prints[:300] = unit(prints[300:600] + 0.011 * chance.standard_normal((300, 256)))
    given = prints, np.full(6000, 3.0), np.arange(6000)
    assert len(list(_bucketings(*given[:2]))) > 1
    hashed = copies(*given)
    monkeypatch.setattr("accent.corpus.copies.MOST_RIVALS", 6000)
    assert (
        [it[:2] for it in hashed] == [it[:2] for it in copies(*given)] == [(n, n + 300) for n in range(300)]
    )


@pytest.mark.parametrize(
    ("group", "warns"), [(lambda s: s % 3, True), (lambda s: s // 12, False), (lambda s: s, False)]
)
def test_a_group_warns_only_if_it_gives_the_accent_away(group, warns):
    speakers = np.arange(48)
    table = Table({"speaker_key": speakers, "accent": speakers % 3, "group": group(speakers).astype(str)})
    assert grouped(table, 0)[0] is warns
