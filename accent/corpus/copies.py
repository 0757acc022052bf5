"""Recordings that are copies of another speaker's, though a codec or a filter came between."""

import math
from collections.abc import Iterator

import numpy as np

from accent.corpus.spectra import SLICES
from accent.parallel import blocks

SAME_AUDIO = 0.98  # correlation of fingerprints; two speakers of one short word can come close to it
LENGTH_SLACK = 0.1  # seconds that a codec may add
MOST_RIVALS, BUCKET_RIVALS = 2000, 64  # rows of like length with which a row is compared
MISSED = 1e-3  # of copies that only just count as such; likelier ones are hardly ever missed


def fingerprint(energies: np.ndarray) -> np.ndarray:
    """A unit vector of how the spectrum moves over time, which gain, filters and codecs leave alone."""
    slices = np.stack([part.mean(axis=0) for part in np.array_split(energies, SLICES)])
    coarse = slices.reshape(SLICES, -1, 3).sum(axis=2)
    logs = np.log(coarse + 1e-2 * coarse.mean(axis=0))
    logs -= logs.mean(axis=0)
    logs -= logs.mean(axis=1, keepdims=True)
    return logs.ravel() / max(np.linalg.norm(logs), 1e-9)


def copies(
    fingerprints: np.ndarray, seconds: np.ndarray, speakers: np.ndarray
) -> list[tuple[int, int, float]]:
    """Rows that hold the audio of another speaker's row: the two rows, and their correlation."""
    speaker, likest = np.unique(speakers, return_inverse=True)[1], dict[int, tuple[float, int]]()
    for buckets in _bucketings(fingerprints, seconds):
        places = seconds + buckets * (seconds.max() + 1)
        for row, other, similarity in _alike(fingerprints, places, speaker):
            likest[row] = max(likest.get(row, (0, 0)), (similarity, other))
    return sorted((min(row, other), max(row, other), alike) for row, (alike, other) in likest.items())


def _bucketings(fingerprints: np.ndarray, seconds: np.ndarray) -> Iterator[np.ndarray]:
    """Ways of parting the rows such that copies share a bucket in one of them, but for the chance `MISSED`.

    Where too many rows are of one length to compare them all, they are parted by random hyperplanes.
    """
    ordered = np.sort(seconds)
    rivals = np.mean(np.searchsorted(ordered, ordered + LENGTH_SLACK, "right") - np.arange(len(ordered)))
    if rivals <= MOST_RIVALS:
        yield np.zeros(len(seconds))
        return
    bits, chance = int(np.log2(rivals / BUCKET_RIVALS)), np.random.default_rng(0)
    centred = fingerprints - fingerprints.mean(axis=0)
    angle = np.sqrt((2 - 2 * SAME_AUDIO) / max(np.mean(np.sum(centred**2, axis=1)), 0.25))
    for _ in range(math.ceil(np.log(MISSED) / np.log1p(-((1 - angle / np.pi) ** bits)))):
        planes = chance.standard_normal((centred.shape[1], bits), np.float32)
        yield (centred @ planes > 0) @ 2 ** np.arange(bits)


def _alike(
    fingerprints: np.ndarray, places: np.ndarray, speaker: np.ndarray
) -> Iterator[tuple[int, int, float]]:
    """Each row that has a copy within `LENGTH_SLACK` after its place, with the likest such copy."""
    order = np.argsort(places, kind="stable")
    fingerprints, places, speaker = fingerprints[order], places[order], speaker[order]
    for block in blocks(len(order), 128):
        rest = slice(block.start, np.searchsorted(places, places[block.stop - 1] + LENGTH_SLACK, "right"))
        similarity = np.triu(fingerprints[block] @ fingerprints[rest].T, 1)
        similarity[speaker[block, None] == speaker[rest]] = 0
        similarity[places[rest] > places[block, None] + LENGTH_SLACK] = 0
        for row in np.flatnonzero(similarity.max(axis=1) > SAME_AUDIO):
            other = similarity[row].argmax()
            yield (
                int(order[block.start + row]),
                int(order[block.start + other]),
                float(similarity[row, other]),
            )
