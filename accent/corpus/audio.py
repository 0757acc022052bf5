"""Any recording to what Kaldi hears: dithered 16-bit mono at one rate."""

import contextlib
import io
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import soundfile
import soxr

from accent.corpus.table import Speech
from accent.errors import AccentError

MIN_RATE = 8000
MIN_SECONDS = 0.25
MAX_HOURS = 6
END_TOLERANCE = 0.1  # seconds; rounded times and codecs' delays put an end slightly past the last sample
SILENCE = 8 / 32768  # peak to peak
BLOCK = 1 << 20
SLACK_BYTES = 1024  # some writers count the header as data
UNKNOWN_SIZE = 0x7F000000  # a program that writes to a pipe declares about 2 or 4 GB


class BadAudio(AccentError):
    """The reason why a recording or a segment cannot be used."""


class NoSound(BadAudio):
    """The file can be read, but holds too little to judge."""


@dataclass
class Recording:
    samples: np.ndarray  # (frames, channels) float32 at `rate`, less any digital silence at either end
    rate: int
    source_rate: int
    offset: float  # seconds of digital silence before the samples
    seconds: float  # of the whole file

    def speech(self, start: float = 0, end: float = 0, channel: int = 0) -> np.ndarray:
        """A segment as Kaldi hears it. An `end` of 0 is the file's end; a `channel` counts from 1."""
        if start >= self.seconds or end > self.seconds + END_TOLERANCE:
            raise BadAudio(f"the segment runs past the end of the recording, at {self.seconds:.2f} s")
        if channel > self.samples.shape[1]:
            raise BadAudio(f"there is no channel {channel}: the recording has {self.samples.shape[1]}")
        first, last = (max(0, round((time - self.offset) * self.rate)) for time in (start, end))
        segment = self.samples[first : last if end else None]
        return finish(segment[:, channel - 1] if channel else _mix(segment), self.rate)


def _mix(channels: np.ndarray) -> np.ndarray:
    """The mean of the channels that carry sound, or the loudest if they cancel."""
    if channels.shape[1] == 1 or not len(channels):
        return channels[:, 0]
    power = np.array([channel.var() for channel in channels.T])
    live = np.flatnonzero(power >= power.max() / 1000)
    mean = channels[:, live].mean(axis=1)
    return mean if mean.var() >= power.max() / 20 else channels[:, power.argmax()]


def _sounding(frames: np.ndarray) -> slice:
    """From the first to the last frame that is not digital silence."""
    sound = frames.ravel() != 0
    if not sound.any():
        return slice(0, 0)
    width = frames.size // len(frames)
    return slice(int(sound.argmax()) // width, len(frames) - int(sound[::-1].argmax()) // width)


def finish(samples: np.ndarray, rate: int) -> np.ndarray:
    """Float mono samples to 16 bits, with dither that depends on nothing but the samples."""
    samples = samples[_sounding(samples)]
    if not len(samples) or np.ptp(samples) < SILENCE:
        raise NoSound("the audio is silent")
    if len(samples) < MIN_SECONDS * rate:
        raise NoSound(
            f"the audio is too short: {len(samples) / rate:.2f} s, where {MIN_SECONDS} s is the least"
        )
    peak = max(1.0, float(samples.max()), -float(samples.min()))  # floats may exceed full scale
    scaled = samples * np.float32(32768 / peak)
    scaled += np.random.default_rng(zlib.crc32(scaled.data)).standard_normal(len(scaled), dtype=np.float32)
    return np.rint(scaled, out=scaled).clip(-32768, 32767, out=scaled).astype(np.int16)


@contextlib.contextmanager
def opened(file: IO[bytes]) -> Iterator[soundfile.SoundFile]:
    """Open by content, whatever the file is called."""
    head = os.pread(file.fileno(), 1024, 0)
    if not head:
        raise BadAudio("the file is empty")
    if head.startswith(b"NIST") and b"shorten" in head:
        raise BadAudio("the file is Shorten-compressed SPHERE. Convert it with: sph2pipe -f wav IN OUT")
    # A recorder that never came back to its header leaves a size of 0, which libsndfile believes.
    unsized = head.startswith(b"RIFF") and re.search(rb"data\0{4}", head[:100])
    source = (
        io.BytesIO(file.read().replace(unsized[0], b"data" + b"\xff" * 4, 1))
        if unsized
        else os.dup(file.fileno())
    )
    try:
        sound = soundfile.SoundFile(source)
    except soundfile.LibsndfileError as error:
        raise BadAudio(
            f"the file is not WAV, FLAC, MP3, Ogg or SPHERE audio ({error.error_string})"
        ) from None
    with sound:
        yield sound


def _cut_off(sound: soundfile.SoundFile, file: IO[bytes], frames: int) -> bool:
    """Whether the file holds less than it promises. libsndfile only notes that in its log."""
    head = os.pread(file.fileno(), 1 << 12, 0)
    if sound.format == "NIST":
        promised = re.search(rb"sample_count -i (\d+)", head)
        return bool(promised and frames < int(promised[1]))
    if sound.format == "OGG":
        return "lacks an end-of-stream" in sound.extra_info or frames < sound.frames
    if sound.format == "MP3":  # without a Xing header, the length is a guess
        return (
            b"Xing" in head or b"Info" in head
        ) and frames < sound.frames - END_TOLERANCE * sound.samplerate
    if sizes := re.search(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", sound.extra_info, re.MULTILINE):
        return int(sizes[2]) + SLACK_BYTES < int(sizes[1]) < UNKNOWN_SIZE
    return frames < sound.frames < UNKNOWN_SIZE


def decode(file: IO[bytes], rate: int) -> Recording:
    """Resample block by block, so that an hour at 96 kHz is never held in memory."""
    with opened(file) as sound:
        source, channels = sound.samplerate, sound.channels
        if source < MIN_RATE:
            raise BadAudio(f"the sample rate is {source} Hz, where {MIN_RATE} is the least")
        resampler = soxr.ResampleStream(source, rate, channels) if source != rate else None
        blocks, frames, first, last = [], 0, 0, 0
        try:
            while len(block := sound.read(BLOCK, dtype="float32", always_2d=True)):
                if not np.isfinite(block).all():
                    raise BadAudio("the audio has samples that are not finite")
                span, size = _sounding(block), len(block)
                if not last:  # padding must not shift the resampler's grid
                    first = frames + span.start
                    block = block[span.start :] if span.stop else block[:0]
                last = frames + span.stop if span.stop else last
                frames += size
                if frames > MAX_HOURS * 3600 * source:
                    raise BadAudio(f"the recording is longer than {MAX_HOURS} hours. Split it")
                blocks.append(resampler.resample_chunk(block) if resampler else block)
        except soundfile.LibsndfileError as error:
            raise BadAudio(f"the file is truncated or damaged ({error.error_string})") from None
        if _cut_off(sound, file, frames):
            raise BadAudio(f"the file is truncated after {frames / source:.2f} s")
    if not frames:
        raise BadAudio("the file is empty: it has a header and no samples")
    if resampler:
        blocks.append(resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True))
    samples = np.concatenate(blocks)[: max(0, last - first) * rate // source]
    return Recording(samples, rate, source, first / source, frames / source)


def read_recording(path: Path, rate: int) -> Recording:
    try:
        with path.open("rb") as file:
            return decode(file, rate)
    except FileNotFoundError:
        raise BadAudio("the file is missing") from None
    except OSError as error:
        raise BadAudio(f"the file cannot be read ({error.strerror})") from None


def read_speech(path: Path, rate: int, text: str = "") -> Speech:
    """A whole file, exactly as the workflow converts it."""
    try:
        return Speech(read_recording(path, rate).speech(), rate, text)
    except BadAudio as reason:
        raise type(reason)(f"{path}: {reason}.") from None
