"""Files as telephones, editors and pipes write them."""

import contextlib
import io

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.corpus import audio
from accent.corpus.audio import BadAudio, read_recording
from accent.corpus.probing import probe
from accent.corpus.rows import make_row
from accent.errors import AccentError


def encoded(form, codec, rate=16000, seconds=3, options=None, picture=False, **settings):
    """A tone at 440 Hz."""
    samples = 0.3 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)
    with av.open(file := io.BytesIO(), "w", format=form, container_options=options) as container:
        if picture:
            video = container.add_stream("mpeg4", rate=1, width=16, height=16)
        stream = container.add_stream(codec, rate=rate, layout="mono", **settings)
        for second in range(2 * seconds * picture):
            image = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
            image.pts = second
            container.mux(video.encode(image))
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def mp3(rate=16000, **options):
    return encoded("mp3", "libmp3lame", rate, options={"id3v2_version": "0", **options}, bit_rate=32000)


def unsized_mp3():
    """Its first frames are dear, so that a length guessed from them is far too short."""
    bare = {"id3v2_version": "0", "write_xing": "0"}
    return b"".join(
        encoded("mp3", "libmp3lame", 16000, n, bare, bit_rate=it) for n, it in [(1, 160000), (2, 16000)]
    )


def tag(title, cover):
    """An ID3 tag with a title and so many bytes of picture."""
    frames = {b"TIT2": b"\0" + title, b"APIC": b"\0image/jpeg\0\3\0\xff\xd8" + b"\x55" * cover}
    body = b"".join(name + len(it).to_bytes(4, "big") + b"\0\0" + it for name, it in frames.items())
    return b"ID3\3\0\0" + bytes(len(body) >> shift & 127 for shift in (21, 14, 7, 0)) + body


def unsized_flac():
    data = bytearray(encoded("flac", "flac"))
    data[22:26] = bytes(4)  # the count of samples
    return bytes(data)


def read(tmp_path, data):
    (tmp_path / "a.wav").write_bytes(data)
    return read_recording(tmp_path / "a.wav", 8000)


def planned_rate(tmp_path):
    return probe([make_row({"path": "a.wav", "speaker": "s"}, str(tmp_path), "")])


WHOLE = {
    "variable rate, no length": (unsized_mp3, 3, 16000),
    "joined": (lambda: 2 * (tag(b"", 50) + mp3()), 6, 16000),
    "Info in the title": (lambda: tag(b"Info caf\xe9", 30_000) + mp3(write_xing="0"), 3, 16000),
    "huge cover": (lambda: tag(b"", 3_000_000) + mp3(), 3, 16000),
    "piped FLAC": (unsized_flac, 3, 16000),
    "m4a": (lambda: encoded("ipod", "aac", 44100), 3, 44100),
    "narrow m4a": (lambda: encoded("ipod", "aac", 8000), 3, 8000),
    "narrow MP3": (lambda: mp3(8000), 3, 8000),
    "aac": (lambda: encoded("adts", "aac"), 3, 16000),
    "wma": (lambda: encoded("asf", "wmav2", bit_rate=32000), 3, 16000),
    "mp4 with a longer picture": (lambda: encoded("mp4", "aac", picture=True), 3, 16000),
    "mkv with a longer picture": (lambda: encoded("matroska", "flac", picture=True), 3, 16000),
    "avi": (lambda: encoded("avi", "libmp3lame", picture=True), 3, 16000),
    "webm": (lambda: encoded("webm", "libopus", 48000), 3, 48000),
    "narrow Opus": (lambda: encoded("ogg", "libopus", 8000), 3, 8000),
    "wide Opus": (lambda: encoded("ogg", "libopus", 16000), 3, 16000),
    "chained Ogg": (lambda: encoded("ogg", "libopus") + encoded("ogg", "libopus"), 6, 16000),
}


@pytest.mark.parametrize("name", WHOLE)
def test_all_of_it_is_read_at_the_rate_that_planning_saw(tmp_path, name):
    make, seconds, rate = WHOLE[name]
    recording = read(tmp_path, make())
    assert seconds - 0.07 <= recording.seconds <= seconds + 0.25
    assert np.abs(np.fft.rfft(recording.speech(seconds - 1, seconds - 0.2), 8000)).argmax() == 440
    assert {recording.source_rate} == planned_rate(tmp_path) == {rate}


@pytest.mark.parametrize(
    "make", [lambda: tag(b"", 5000) + mp3(), unsized_flac, lambda: encoded("webm", "libopus", 48000)]
)
def test_truncated(tmp_path, make):
    data = make()
    with pytest.raises(BadAudio, match="truncated"):
        read(tmp_path, data[: len(data) * 2 // 3])


@pytest.mark.parametrize(("form", "codec"), [("flac", "flac"), ("ogg", "libopus")])
def test_a_hole_never_shifts_the_speech_after_it(tmp_path, form, codec):
    data = bytearray(encoded(form, codec))
    data[len(data) // 2 : len(data) // 2 + 50] = bytes(50)
    with pytest.raises(BadAudio, match="damaged"):
        read(tmp_path, data)


def test_a_telephone_s_pauses_keep_their_length(tmp_path):
    speech, pause = 50 * (b"\x3c" + bytes(range(31))), 100 * b"\x7c"  # frames of 20 ms
    assert read(tmp_path, b"#!AMR\n" + speech + pause + speech).seconds == 4
    assert planned_rate(tmp_path) == {8000}


def test_joined_files_of_two_rates_are_refused(tmp_path):
    with pytest.raises(BadAudio, match="change within the file"):
        read(tmp_path, mp3() + mp3(44100))


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_file_is_only_ever_itself(tmp_path, monkeypatch, sound, playlist):
    monkeypatch.chdir(tmp_path)
    soundfile.write("other.wav", sound(), 16000)
    with pytest.raises(BadAudio, match="not WAV"):
        read(tmp_path, playlist.encode())
    with pytest.raises(BadAudio, match="missing"):
        read_recording(type(tmp_path)("concat:other.wav|other.wav"), 8000)


SAMPLES = [encoded(*it, seconds=1) for it in [("wav", "pcm_s16le"), ("flac", "flac"), ("ogg", "libopus")]]
SAMPLES += [encoded(*it, seconds=1) for it in [("mp3", "libmp3lame"), ("ipod", "aac"), ("caf", "pcm_s16le")]]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SAMPLES), st.integers(-700, 200), st.binary(min_size=1, max_size=4))
def test_damage_gives_speech_or_a_reason(tmp_path_factory, data, at, junk):
    folder, data = tmp_path_factory.getbasetemp(), bytearray(data)
    data[at : at + len(junk)] = junk
    with contextlib.suppress(BadAudio):
        assert read(folder, data).speech().dtype == np.int16
    with contextlib.suppress(AccentError):
        assert min(planned_rate(folder), default=8000) >= 8000


@pytest.mark.parametrize("make", [mp3, unsized_flac, lambda: encoded("wav", "pcm_s16le")])
def test_an_over_long_file_is_refused_before_it_is_decoded(tmp_path, monkeypatch, make):
    (tmp_path / "a").write_bytes(make())
    monkeypatch.setattr(audio, "MAX_HOURS", 2 / 3600)
    monkeypatch.setattr(audio, "blocks", lambda *_: pytest.fail("it was decoded"))
    with pytest.raises(BadAudio, match="longer than"):
        read_recording(tmp_path / "a", 8000)


def test_a_file_whose_length_is_guessed_far_too_long_is_not_refused(tmp_path, monkeypatch):
    bare = {"id3v2_version": "0", "write_xing": "0"}
    parts = [encoded("mp3", "libmp3lame", 16000, 3, bare, bit_rate=rate) for rate in (8000, 160000)]
    (tmp_path / "a").write_bytes(b"".join(parts))
    monkeypatch.setattr(audio, "MAX_HOURS", 10 / 3600)
    assert read_recording(tmp_path / "a", 8000).seconds == pytest.approx(6, abs=0.5)
