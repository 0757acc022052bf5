"""Any recording to what Kaldi hears: dithered 16-bit mono at one rate."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from accent.corpus.media import (
    BadAudio,
    Bytes,
    blocks,
    cut_off,
    lasts_over,
    opened,
    recorded_rate,
    stated_seconds,
)
from accent.corpus.pauses import cut_at_pauses
from accent.corpus.places import bytes_at

MIN_RATE = 8000
MIN_SECONDS = 0.25
MAX_HOURS = 6
TOO_LONG = f"the recording is longer than {MAX_HOURS} hours. Split it"
END_TOLERANCE = 0.5  # seconds by which a segment may overshoot its recording, as in Kaldi's extract-segments
SILENCE = 8 / 32768  # peak to peak
QUIET = 10 ** (-50 / 20)  # root mean square; below it, dither and rounding would bury the weaker sounds


class NoSound(BadAudio):
    """The file can be read, but holds too little to judge."""


@dataclass
class Recording:
    samples: np.ndarray  # (frames, channels) float32 at `rate`, less any digital silence at either end
    rate: int
    source_rate: int
    offset: float  # seconds before the samples
    seconds: float  # of the file, as far as it has been read
    continues: bool = False  # whether this is a part that another follows

    def speech(self, start: float = 0, end: float = 0, channel: int = 0) -> np.ndarray:
        """A segment as Kaldi hears it. An `end` of 0 is the file's end; a `channel` counts from 1."""
        return self.placed(start, end, channel)[0]

    def placed(self, start: float, end: float, channel: int) -> tuple[np.ndarray, float]:
        """That, and the time in the file of its first sample."""
        if start >= self.seconds or end >= self.seconds + END_TOLERANCE:
            raise BadAudio(f"the segment runs past the end of the recording, at {self.seconds:.2f} s")
        if channel > self.samples.shape[1]:
            raise BadAudio(f"there is no channel {channel}: the recording has {self.samples.shape[1]}")
        first, last = (max(0, round((time - self.offset) * self.rate)) for time in (start, end))
        segment = self.samples[first : last if end else None]
        mono = segment[:, channel - 1] if channel else _mix(segment)
        return finish(mono, self.rate), self.offset + (first + _sounding(mono).start) / self.rate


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
    if quiet := samples.std() < QUIET:
        samples = samples - samples.mean()
    peak = max(0.0 if quiet else 1.0, float(samples.max()), -float(samples.min()))  # floats may exceed 1
    scaled = samples * np.float32(32768 / peak)
    scaled += np.random.default_rng(zlib.crc32(scaled.data)).standard_normal(len(scaled), dtype=np.float32)
    return np.rint(scaled, out=scaled).clip(-32768, 32767, out=scaled).astype(np.int16)


class _Track:
    """Resampled blocks that have not been handed on yet."""

    def __init__(self, rate: int, source: int, channels: int) -> None:
        self.rate, self.held, self.given = rate, list[np.ndarray](), 0
        self.resampler = soxr.ResampleStream(source, rate, channels) if source != rate else None

    def add(self, block: np.ndarray, last: bool = False) -> None:
        self.held.append(self.resampler.resample_chunk(block, last) if self.resampler else block)

    def pause_near(self, seconds: float) -> float:
        first, last = (round(share * seconds) * self.rate for share in (0.75, 1.25))
        around = np.concatenate(self.held)[first:last].mean(axis=1) * 32768
        return (self.given + first + len(cut_at_pauses(around, self.rate, 2)[0])) / self.rate

    def take(self, end: int) -> np.ndarray:
        taken, rest = np.split(np.concatenate(self.held), [max(0, end - self.given)])
        self.held, self.given = [rest.copy()], self.given + len(taken)
        return taken


def decode_parts(data: Bytes, rates: Sequence[int], seconds: float) -> Iterator[list[Recording]]:
    """Parts of about so many seconds, cut at pauses, each at every rate. The last is at least half as long.

    A fault late in the file is raised only after the parts before it.
    """
    tracks, frames, first, last, too_long = list[_Track](), 0, 0, 0, MAX_HOURS * 3600

    def part(ends: Sequence[int], continues: bool) -> list[Recording]:
        offset = first / source + tracks[0].given / rates[0]
        return [
            Recording(track.take(end), track.rate, recorded, offset, frames / source, continues)
            for track, end in zip(tracks, ends, strict=True)
        ]

    with opened(data) as (container, stream):
        if not 0 < stated_seconds(container, stream) <= too_long and lasts_over(data, too_long):
            raise BadAudio(TOO_LONG)
        form = container.format.name
        for block, source in blocks(container, stream):
            if source < MIN_RATE:
                raise BadAudio(f"the sample rate is {source} Hz, where {MIN_RATE} is the least")
            if not np.isfinite(block).all():
                raise BadAudio("the audio has samples that are not finite")
            if not tracks:
                tracks, recorded = [_Track(it, source, block.shape[1]) for it in rates], recorded_rate(stream)
            span, size = _sounding(block), len(block)
            if not last:  # padding must not shift the resampler's grid
                first = frames + span.start
                block = block[span.start :] if span.stop else block[:0]
            last = frames + span.stop if span.stop else last
            frames += size
            if frames > too_long * source:
                raise BadAudio(TOO_LONG)
            for track in tracks:
                track.add(block)
            if (frames - first) / source - tracks[0].given / rates[0] > 1.75 * seconds:
                pause = tracks[0].pause_near(seconds)
                yield part([round(pause * rate) for rate in rates], True)
    length = frames / source if frames else 0.0
    if cut_off(data, form, length):
        raise BadAudio(f"the file is truncated or damaged: only {length:.2f} s of it is there")
    if not frames:
        raise BadAudio("the file is empty: it has a header and no samples")
    for track in tracks:
        track.add(block[:0], last=True)
    yield part([(last - first) * rate // source for rate in rates], False)


def decode(data: Bytes, rate: int) -> Recording:
    return next(decode_parts(data, [rate], math.inf))[0]


def read_recording(path: Path, rate: int) -> Recording:
    with bytes_at(str(path)) as data:
        return decode(data, rate)
