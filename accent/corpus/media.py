"""A file's samples, through FFmpeg, and whether they are all there."""

import contextlib
import os
from collections.abc import Iterator
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from accent.errors import AccentError

BLOCK = 1 << 17  # frames
SLACK_BYTES = 1024  # some writers count the header as data
SLACK_SECONDS = 0.1  # lossy codecs delay and pad
UNKNOWN_SIZE = 0x7E000000  # a program that writes to a pipe declares about 2 or 4 GB
MOST_LOST = 0.05  # the share of a lossy file that may fail to decode, as the tags between joined files do
OPUS_RATES = (8000, 12000, 16000, 24000, 48000)
# Where FFmpeg sees no length that fits the file's size, it guesses one from that size. Told that a WAV file
# is endless it keeps what the header declares, and told that a bare stream has one byte it guesses nothing.
CLAIMED_SIZES = {"wav": 1 << 40} | dict.fromkeys(("mp3", "aac", "amr", "ac3"), 1)
# None of these formats refers to other files, as playlists do, and no protocol could open one.
FORMATS = ",".join(CLAIMED_SIZES) + ",w64,aiff,au,caf,nistsphere,flac,wv,ogg,mov,matroska,asf,avi"
OPTIONS = {"format_whitelist": FORMATS, "protocol_whitelist": "none", "max_probe_packets": "1"}
HEADER_ONLY = {"codec_whitelist": "aac"}  # no other codec must be decoded to tell its rate


class BadAudio(AccentError):
    """The reason why a recording or a segment cannot be used."""


class Bytes:
    """A stretch of an open file. It has no name, so that the content alone tells the format."""

    def __init__(self, file: IO[bytes], start: int = 0, size: int | None = None) -> None:
        self.file, self.start, self.at = file, start, 0
        self.size = max(0, os.fstat(file.fileno()).st_size - start) if size is None else size
        self.claimed = self.size

    def read(self, count: int) -> bytes:
        count = min(count, self.size - self.at)
        data = os.pread(self.file.fileno(), count, self.start + self.at) if count > 0 else b""
        self.at += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self.at = max(0, offset + (0, self.at, self.claimed)[whence])
        return self.at

    def tell(self) -> int:
        return self.at


@contextlib.contextmanager
def opened(data: Bytes, **options: str) -> Iterator[tuple[InputContainer, av.AudioStream]]:
    """The file and its first sound track."""
    if not data.size:
        raise BadAudio("the file is empty")
    data.seek(0)
    try:
        container = av.open(data, "r", container_options=OPTIONS | options, buffer_size=8192)
    except av.FFmpegError, ValueError:
        raise BadAudio(
            "the file is not WAV, FLAC, MP3, Ogg, M4A or other known audio, or its header is lost"
        ) from None
    with container:
        if not container.streams.audio:
            raise BadAudio("the file has no sound track")
        stream = container.streams.audio[0]
        codec = stream.cctx and stream.cctx.name
        if container.format.name == "nistsphere" and codec in (None, "shorten"):
            raise BadAudio("the file is compressed SPHERE. Convert it with: sph2pipe -f wav IN OUT")
        if not codec:
            raise BadAudio("the file's codec is unknown. Convert it to WAV")
        yield container, stream


def recorded_rate(stream: av.AudioStream) -> int:
    """Opus always decodes at 48 kHz, and keeps the rate from which it was made in its setup."""
    if stream.cctx.name != "opus":
        return stream.cctx.rate
    made_from = int.from_bytes((stream.cctx.extradata or b"")[12:16], "little")
    return next((rate for rate in OPUS_RATES if 0 < made_from <= rate), stream.cctx.rate)


def stated_seconds(container: InputContainer, stream: av.AudioStream) -> float:
    """The length that FFmpeg reads or guesses before decoding, or 0."""
    if container.format.name == "caf" and stream.cctx.name.startswith("pcm") and stream.cctx.rate:
        seconds = stream.frames / stream.cctx.rate
    elif stream.duration and stream.time_base:
        seconds = float(stream.duration * stream.time_base)
    else:  # a picture may outlast the sound
        seconds = (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0
    return seconds if 0 < seconds * (stream.cctx.bit_rate or 1) / 8 < UNKNOWN_SIZE else 0.0


def lasts_over(data: Bytes, seconds: float) -> bool:
    """By counting packets, which needs no decoding. A stated length may be a guess, or missing."""
    with opened(Bytes(data.file, data.start, data.size), **HEADER_ONLY) as (container, stream):
        ticks, most = 0, int(seconds / (stream.time_base or 1))
        with contextlib.suppress(av.FFmpegError):  # decoding will name the fault
            for packet in container.demux(stream):
                if (ticks := ticks + (packet.duration or 0)) > most:
                    return True
    return False


def _ogg_ends(data: Bytes) -> bool:
    """Ogg declares no length. Its last page is flagged as such, which FFmpeg does not report."""
    data.seek(max(0, data.size - (1 << 16)))
    page = data.read(1 << 16).rpartition(b"OggS\0")[2]
    return len(page) > 21 and bool(page[0] & 4) and len(page) >= 22 + page[21] + sum(page[22 : 22 + page[21]])


def cut_off(data: Bytes, form: str, seconds: float) -> bool:
    """Whether a file of this format, which gave so many seconds, promises more."""
    if form == "ogg" and not _ogg_ends(data):
        return True
    disguised = Bytes(data.file, data.start, data.size)
    disguised.claimed = CLAIMED_SIZES.get(form, data.size)
    with opened(disguised, **HEADER_ONLY) as (container, stream):
        if form in ("flac", "nistsphere"):
            slack = 1e-6
        elif form in ("wav", "w64", "aiff", "caf", "au") and stream.cctx.bit_rate:
            slack = 8 * SLACK_BYTES / stream.cctx.bit_rate
        else:
            slack = SLACK_SECONDS
        return seconds + slack < stated_seconds(container, stream)


def _floats(frame: av.AudioFrame) -> np.ndarray:
    """(frames, channels) float32, with full scale at 1."""
    stored = frame.to_ndarray()
    stored = stored.T if frame.format.is_planar else stored.reshape(frame.samples, -1)
    samples = stored.astype(np.float32, order="C")
    if stored.dtype.kind != "f":
        samples *= np.float32(2.0 ** (1 - 8 * stored.itemsize))
    return samples - 1 if stored.dtype.kind == "u" else samples


def _frames(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    """Silence stands in for a packet that will not decode, so that later segments keep their place."""
    decoder, last, packets, lost = stream.cctx, None, 0, 0
    if decoder.name == "flac":
        decoder.options = {"err_detect": "crccheck+explode"}
    for packet in container.demux(stream):
        packets += 1
        try:
            for last in decoder.decode(packet):
                yield last
        except av.FFmpegError:
            if decoder.codec.lossless and not decoder.name.startswith("pcm"):  # half a sample is no loss
                raise
            lost += not decoder.name.startswith("amr")  # a telephone sends no speech packets in a pause
            if last and not decoder.codec.lossless:
                silence = av.AudioFrame(last.format.name, last.layout.name, last.samples)
                silence.rate = last.rate
                for plane in silence.planes:
                    plane.update(bytes(plane.buffer_size))
                yield silence
    if lost > 1 + MOST_LOST * packets:
        raise BadAudio(f"the file is damaged: {lost} of its {packets} packets cannot be decoded")


def blocks(container: InputContainer, stream: av.AudioStream) -> Iterator[tuple[np.ndarray, int]]:
    """The samples, (frames, channels) float32, a block at a time, and their rate."""
    waiting = av.AudioFifo()
    try:
        for frame in _frames(container, stream):
            frame.pts = None
            waiting.write(frame)
            while block := waiting.read(BLOCK):
                yield _floats(block), block.rate
    except av.FFmpegError as error:
        raise BadAudio(f"the file is truncated or damaged ({error.strerror})") from None
    except ValueError:
        raise BadAudio(
            "the sample rate or the channels change within the file, as in joined files. Convert it to WAV"
        ) from None
    if block := waiting.read():
        yield _floats(block), block.rate
