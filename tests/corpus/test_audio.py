import struct

import numpy as np
import pytest
import soundfile
from support import read_speech, spoken

from accent.corpus import audio, media
from accent.corpus.audio import BadAudio, read_recording
from accent.corpus.places import bytes_at
from accent.model.format_1 import speech_seconds

SHORTEN = (
    b"NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 16000\nsample_n_bytes -i 2\n"
    b"sample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"
)


def heard(path, samples, rate=16000, target=16000, **options):
    soundfile.write(path, samples, rate, **options)
    return read_speech(path, target).samples


@pytest.mark.parametrize("rate", [16000, 44100])
@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda x: x, {"subtype": "PCM_24"}),
        (lambda x: x, {"subtype": "FLOAT"}),
        (lambda x: x, {"format": "WAVEX"}),
        (lambda x: x, {"format": "FLAC"}),
        (lambda x: x, {"format": "NIST"}),
        (lambda x: np.c_[x, x], {}),
        (lambda x: np.c_[x, 0 * x], {}),
        (lambda x: np.c_[0 * x, x], {}),
        (lambda x: np.c_[x, -x], {}),
        (lambda x: np.pad(x, (12345, 54321)), {}),
    ],
)
def test_the_same_sound_gives_the_same_samples(tmp_path, sound, rate, change, options):
    clean = heard(tmp_path / "clean.wav", sound(1, rate), rate)
    assert np.array_equal(heard(tmp_path / "other.wav", change(sound(1, rate)), rate, **options), clean)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_streamed_header_and_wrong_extension(tmp_path, sound, size):
    clean = heard(tmp_path / "clean.wav", sound())
    data = bytearray((tmp_path / "clean.wav").read_bytes())
    data[4:8] = data[40:44] = struct.pack("<I", size)
    (tmp_path / "streamed.raw").write_bytes(data)
    assert np.array_equal(read_speech(tmp_path / "streamed.raw", 16000).samples, clean)


@pytest.mark.parametrize(
    ("rate", "name", "subtype"),
    [(8000, "a.wav", "ULAW"), (22050, "a.mp3", None), (48000, "a.ogg", "OPUS"), (96000, "a.flac", "PCM_24")],
)
def test_a_tone_keeps_its_pitch_and_level(tmp_path, rate, name, subtype):
    tone = 0.25 * np.cos(2 * np.pi * 440 * np.arange(2 * rate) / rate)
    samples = heard(tmp_path / name, tone, rate, 8000, subtype=subtype)
    assert len(samples) == pytest.approx(16000, abs=2)
    assert np.abs(np.fft.rfft(samples, 16000)).argmax() == 880
    assert samples.std() == pytest.approx(8192 / np.sqrt(2), rel=0.05)


def test_dither_is_one_step_and_loud_floats_are_not_clipped(tmp_path, sound):
    assert (heard(tmp_path / "a.wav", sound()) - sound() * 32768).std() == pytest.approx(1.04, abs=0.05)
    loud = heard(tmp_path / "b.wav", sound() * 32768, subtype="FLOAT")
    assert np.corrcoef(loud, sound())[0, 1] > 0.9999


def test_segments_keep_their_place_after_padding_over_several_blocks(tmp_path, sound, monkeypatch):
    monkeypatch.setattr(media, "BLOCK", 5000)
    whole = np.c_[np.pad(sound(2), 16000), np.pad(sound(2, seed=1), 16000)]
    alone = heard(tmp_path / "part.wav", whole[24000:40000, 1])
    soundfile.write(tmp_path / "whole.wav", whole, 16000)
    recording = read_recording(tmp_path / "whole.wav", 16000)
    assert np.array_equal(recording.speech(1.5, 2.5, channel=2), alone)
    for segment, reason in [((3, 4.5), "past the end"), ((0, 0.9), "silent"), ((1, 2, 3), "no channel 3")]:
        with pytest.raises(BadAudio, match=reason):
            recording.speech(*segment)


@pytest.mark.parametrize(
    "kind", ["WAV", "WAVEX", "RF64", "CAF", "AIFF", "FLAC", "NIST", "MP3", "VORBIS", "OPUS"]
)
def test_truncated(tmp_path, sound, kind):
    options = {"format": "OGG", "subtype": kind} if kind in ("VORBIS", "OPUS") else {"format": kind}
    heard(path := tmp_path / "a", sound(6), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(BadAudio, match="truncated"):
        read_speech(path, 16000)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "missing"),
        (b"", "empty"),
        (b"some text" * 50, "not WAV"),
        (SHORTEN.ljust(1024) + bytes(100), "sph2pipe"),
        (np.zeros(0), "empty"),
        (np.zeros(16000), "silent"),
        (np.full(16000, 0.3), "silent"),
        (np.linspace(-1, 1, 800), "too short"),
        (np.r_[np.ones(8000), np.nan], "not finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_audio_is_named(tmp_path, content, reason):
    path = tmp_path / "a.wav"
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif content is not None:
        soundfile.write(path, content, 16000, subtype="FLOAT")
    with pytest.raises(BadAudio, match=reason):
        read_speech(path, 16000)


@pytest.mark.parametrize("options", [{"format": "MP3"}, {"format": "OGG", "subtype": "VORBIS"}])
def test_reading_compressed_audio_in_blocks_leaves_no_seams(tmp_path, sound, monkeypatch, options):
    soundfile.write(tmp_path / "a", sound(4), 16000, **options)
    monkeypatch.setattr(media, "BLOCK", 10000)
    whole, _ = soundfile.read(tmp_path / "a", dtype="float32", always_2d=True)
    assert np.allclose(read_recording(tmp_path / "a", 16000).samples, whole, atol=1e-4)


@pytest.mark.parametrize(
    "kind", ["WAV PCM_U8", "WAV PCM_32", "WAV DOUBLE", "WAV ALAW", "AIFF PCM_S8", "FLAC PCM_24", "NIST ULAW"]
)
def test_lossless_samples_are_exactly_those_of_another_decoder(tmp_path, kind):
    form, subtype = kind.split()
    noise = np.random.default_rng(0).uniform(0.1, 0.9, (9000, 3)) * [1, -1, 1]
    soundfile.write(tmp_path / "a", noise, 16000, format=form, subtype=subtype)
    expected, _ = soundfile.read(tmp_path / "a", dtype="float32")
    assert np.array_equal(read_recording(tmp_path / "a", 16000).samples, expected)


@pytest.mark.parametrize(("decibels", "offset"), [(-45, 0), (-56, 0), (-70, 0), (-56, 0.01)])
def test_very_quiet_audio_is_heard_as_at_full_level(tmp_path, sound, decibels, offset):
    bursts = sound(4) / np.abs(sound(4)).max() * np.repeat([1, 0.01] * 4, 8000)
    loud = heard(tmp_path / "loud.flac", bursts * 0.99, subtype="PCM_24")
    quiet = heard(tmp_path / "quiet.flac", bursts * 10 ** (decibels / 20) + offset, subtype="PCM_24")
    assert speech_seconds(quiet, 16000) == speech_seconds(loud, 16000) == pytest.approx(2, abs=0.15)
    assert quiet.std() == pytest.approx(loud.std(), rel=0.03)


def test_the_parts_of_a_long_recording_add_up_to_it_and_end_in_pauses(tmp_path):
    phrase = np.r_[spoken("a long recording goes on", 22050), np.zeros(11025)]
    samples = np.r_[np.zeros(30000), np.tile(phrase, 80)]
    soundfile.write(tmp_path / "a.flac", np.c_[samples, samples / 2], 22050)
    with bytes_at(str(tmp_path / "a.flac")) as data:
        parts = list(audio.decode_parts(data, [8000, 16000], 30))
    assert len(parts) > 3
    for own in zip(*parts, strict=True):
        whole = read_recording(tmp_path / "a.flac", rate := own[0].rate)
        assert np.array_equal(np.concatenate([it.samples for it in own]), whole.samples)
        lengths = np.array([len(it.samples) / rate for it in own])
        assert [it.offset for it in own] == pytest.approx(whole.offset + lengths.cumsum() - lengths)
        assert lengths.min() > 15 and [it.continues for it in own] == [True] * (len(own) - 1) + [False]
        assert all(np.abs(it.samples[-100:]).max() < 0.01 for it in own[:-1])
