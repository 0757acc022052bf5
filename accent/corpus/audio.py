"""Any recording to what Kaldi hears: dithered 16-bit mono at one rate."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from accent.corpus.media import BadAudio, Bytes, blocks, cut_off, opened, recorded_rate
from accent.corpus.places import bytes_at

MIN_RATE = 8000
MIN_SECONDS = 0.25
MAX_HOURS = 6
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
    offset: float  # seconds of digital silence before the samples
    seconds: float  # of the whole file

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


def decode(data: Bytes, rate: int) -> Recording:
    """Resample block by block, so that an hour at 96 kHz is never held in memory."""
    resampled, resampler, frames, first, last = [], None, 0, 0, 0
    with opened(data) as (container, stream):
        for block, source in blocks(container, stream):
            if source < MIN_RATE:
                raise BadAudio(f"the sample rate is {source} Hz, where {MIN_RATE} is the least")
            if not np.isfinite(block).all():
                raise BadAudio("the audio has samples that are not finite")
            if not frames and source != rate:
                resampler = soxr.ResampleStream(source, rate, block.shape[1])
            span, size = _sounding(block), len(block)
            if not last:  # padding must not shift the resampler's grid
                first = frames + span.start
                block = block[span.start :] if span.stop else block[:0]
            last = frames + span.stop if span.stop else last
            frames += size
            if frames > MAX_HOURS * 3600 * source:
                raise BadAudio(f"the recording is longer than {MAX_HOURS} hours. Split it")
            resampled.append(resampler.resample_chunk(block) if resampler else block)
        form, recorded = container.format.name, recorded_rate(stream)
    seconds = frames / source if frames else 0.0
    if cut_off(data, form, seconds):
        raise BadAudio(f"the file is truncated or damaged: only {seconds:.2f} s of it is there")
    if not frames:
        raise BadAudio("the file is empty: it has a header and no samples")
    if resampler:
        resampled.append(resampler.resample_chunk(block[:0], last=True))
    samples = np.concatenate(resampled)[: max(0, last - first) * rate // source]
    return Recording(samples, rate, recorded, first / source, seconds)


def read_recording(path: Path, rate: int) -> Recording:
    with bytes_at(str(path)) as data:
        return decode(data, rate)
