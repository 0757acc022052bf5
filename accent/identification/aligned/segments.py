"""What is measured on each phone of an aligned utterance."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.acoustic.alignment import NO_WORD, Segments, align, alignment_lexicon, segment
from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import STATES, ContextFreeModel, state_scores
from accent.identification.fusion.model import log_softmax

CEPSTRA = 13
SPECTRA, DURATION, LIKENESS = (
    slice(0, 2 * CEPSTRA),
    slice(2 * CEPSTRA, 2 * CEPSTRA + 1),
    slice(2 * CEPSTRA + 1, None),
)


@dataclass(frozen=True)
class Measuring:
    prior_frames: float = 50
    acoustic_scale: float = 0.3


MEASURING = Measuring()


class Measured(NamedTuple):
    phones: list[str]
    words: list[str]  # "word phone n" for the word's nth such phone
    # (segments, measures): the cepstra of each half, log duration, and the root of each phone's posterior
    values: np.ndarray


def measure_all(
    baseline: Baseline,
    merged: ContextFreeModel,
    features: Mapping[str, np.ndarray],
    transcripts: Mapping[str, Sequence[str]],
    alignments: Mapping[str, np.ndarray] | None = None,
    constants: Measuring = MEASURING,
) -> Iterator[tuple[str, Measured]]:
    """Measure each utterance that aligns. Without `alignments`, they are made here."""
    lexicon, model = alignment_lexicon(baseline, transcripts.values()), baseline.model
    if alignments is None:
        alignments = align(baseline, features.items(), transcripts, lexicon)
    centres = np.add.reduceat(model.gaussians.means * model.gaussians.weights[:, None], model.starts)
    ranks, names = merged.ranks(merged.means), baseline.phones.names
    for key, alignment in alignments.items():
        words, frames = transcripts[key], features[key]
        segments = segment(baseline, alignment, words, lexicon)
        spoken = (segments.words != NO_WORD) & ~np.isin(segments.phones, baseline.phones.silences)
        if spoken.sum() < 2:
            continue
        speech = np.repeat(spoken, segments.lengths)
        segments = Segments(*(column[spoken] for column in segments))
        expected = centres[model.transitions.pdf[alignment[speech]], :CEPSTRA]
        cepstra = without_voice(frames[speech], expected, constants.prior_frames)
        scores = state_scores(frames[speech], ranks).reshape(len(cepstra), -1, STATES).max(axis=2)
        posteriors = np.exp(log_softmax(constants.acoustic_scale * scores))
        values = [
            part_means(cepstra, segments.lengths, 2),
            np.log(segments.lengths)[:, None],
            np.sqrt(part_means(posteriors, segments.lengths, 1)),
        ]
        phones, units, seen = [names[phone] for phone in segments.phones], [], Counter[tuple[int, str]]()
        for word, phone in zip(segments.words.tolist(), phones, strict=True):
            seen[word, phone] += 1
            units.append(f"{words[word]} {phone} {seen[word, phone]}")
        yield key, Measured(phones, units, np.hstack(values).astype(np.float16))


def without_voice(frames: np.ndarray, expected: np.ndarray, prior_frames: float) -> np.ndarray:
    """The frames under the one linear map that best fits them to what the baseline expects.

    That takes out the voice and the channel, which move all phones alike, and leaves the accent.
    """
    given, wanted = ((x - x.mean(axis=0)) / (x.std(axis=0) + 1e-6) for x in (frames.astype(float), expected))
    prior = prior_frames * np.eye(given.shape[1])
    return given @ np.linalg.solve(given.T @ given + prior, given.T @ wanted)


def part_means(values: np.ndarray, lengths: np.ndarray, parts: int) -> np.ndarray:
    """(segments, parts * columns): the means over equal parts of segments that follow each other."""
    sums = np.vstack([np.zeros(values.shape[1]), np.cumsum(values, axis=0, dtype=float)])
    edges = (np.cumsum(lengths) - lengths)[:, None] + lengths[:, None] * np.arange(parts + 1) / parts
    firsts, ends = np.floor(edges[:, :-1]).astype(int), np.ceil(edges[:, 1:]).astype(int)
    return ((sums[ends] - sums[firsts]) / (ends - firsts)[..., None]).reshape(len(lengths), -1)


def save_measured(path: Path, measured: Mapping[str, Measured]) -> None:
    units = {key: [one.phones, one.words] for key, one in measured.items()}
    values = np.concatenate([one.values for one in measured.values()] or [np.empty(0)])
    np.savez(path, units=json.dumps(units).encode(), values=values)


def load_measured(keys: Sequence[str], segments: list[Path]) -> list[Measured | None]:
    """None for a row that did not align."""
    measured = {}
    for file in map(np.load, segments):
        values, start = file["values"], 0
        for key, (phones, words) in json.loads(file["units"].item()).items():
            measured[key] = Measured(phones, words, values[start : (start := start + len(phones))])
    return list(map(measured.get, keys))
