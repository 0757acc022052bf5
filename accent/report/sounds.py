"""The speech that the report's page holds."""

import base64
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import av
import numpy as np

from accent.corpus.detector import detector
from accent.corpus.spans import spoken_part
from accent.corpus.stored import StoredSpeech
from accent.report.findings import Findings
from accent.report.phonetics.examples import examples, shown_findings
from accent.tsv import iterate_tsv

BIT_RATE = 24_000
SPEAKERS, SPEAKER_SECONDS = 400, 3  # which take 5 MB of the page
MARGIN, LONGEST_WORD, FADE = 0.12, 1.5, 0.02  # seconds


def mp3(samples: np.ndarray, rate: int) -> str:
    """A data address, in the one format that every browser plays."""
    edges = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1]) / (FADE * rate)
    wave = (0.8 * samples / (np.abs(samples.astype(float)).max() + 1) * edges.clip(max=1)).astype(np.float32)
    with av.open(encoded := io.BytesIO(), "w", "mp3", options={"id3v2_version": "0"}) as container:
        stream = container.add_stream("libmp3lame", rate, layout="mono", bit_rate=BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
        frame.rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return "data:audio/mpeg;base64," + base64.b64encode(encoded.getvalue()).decode()


def _speakers(run: Findings, speech: StoredSpeech) -> Iterator[tuple[str, str]]:
    """The opening of each one's longest row, for those whose labels are least likely."""
    rows, rate = speech.table.where(np.argsort(speech.table["seconds"], kind="stable")), speech.rate
    longest = dict(zip(rows["speaker"].tolist(), rows["key"].tolist(), strict=True))
    wanted = {longest[row["speaker"]]: row["speaker"] for row in run.table("speakers")[:SPEAKERS]}
    for key, samples in speech.samples(list(wanted)):
        opening = samples[: 2 * SPEAKER_SECONDS * rate]
        start = spoken_part(detector().spans(opening, rate), len(opening), rate).start
        yield wanted[key], mp3(samples[start:][: SPEAKER_SECONDS * rate], rate)


def collect(run: Findings, speech: StoredSpeech, starts: Mapping[str, float], seed: int) -> dict[str, Any]:
    """A clip for `speakers` by name, and examples for each of the `findings`. `starts` is by key."""
    shown, rate = shown_findings(run), speech.rate
    tokens: Iterable[dict[str, str]] = (
        iterate_tsv(run.files["tokens.tsv"]) if shown and "tokens.tsv" in run.files else ()
    )
    findings, clips = examples(shown, tokens, seed), {}
    keys = dict(zip(speech.table["id"], speech.table["key"].tolist(), strict=True))
    wanted = {it: keys[it.id] for own in findings for it in own}
    for key, samples in speech.samples(list(wanted.values())):
        for it in (it for it in wanted if wanted[it] == key):
            times = it.start - MARGIN, min(it.end, it.start + LONGEST_WORD) + MARGIN
            clips[it] = mp3(
                samples[slice(*(max(0, round((time - starts[key]) * rate)) for time in times))], rate
            )
    described = [[it._asdict() | {"sound": clips[it]} for it in own] for own in findings]
    return {"speakers": dict(_speakers(run, speech)), "findings": described}
