"""Whose speech adapts each model, and what stands in where there is too little of it."""

import functools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from accent.asr.counts import Counts, even_weights
from accent.corpus.table import Table
from accent.files import digest


class Speaker(NamedTuple):
    key: str
    accent: str
    gender: str  # empty where unknown


class Choice(NamedTuple):
    weights: dict[str, float]  # by speaker key; none at all leaves the baseline as it is
    frames: float
    backoff: str = ""  # what was used in place of what was asked for


def speakers_of(rows: Table) -> list[Speaker]:
    columns = (rows[name].tolist() for name in ("speaker_key", "accent", "gender"))
    return sorted(set(map(Speaker._make, zip(*columns, strict=True))))


class Pool:
    """The speakers from whom models may be made."""

    def __init__(self, speakers: list[Speaker], counts: Mapping[str, Counts], min_frames: float) -> None:
        self.speakers, self.counts, self.min_frames = speakers, counts, min_frames
        self.of_accent = functools.cache(self._of_accent)
        self.pooled = functools.cache(self._pooled)
        self.mixed = functools.cache(self._mixed)

    def _of_accent(self, accent: str, gender: str) -> Choice:
        """A test speaker of unknown gender gets both."""
        return self._first_enough(
            ("", self._members(accent, gender)),
            ("the accent, both genders", self._members(accent, "")),
            ("all accents, the same gender", self._members(None, gender)),
            ("all speakers", self._members(None, "")),
        )

    def _pooled(self, gender: str) -> Choice:
        return self._first_enough(
            ("", self._members(None, gender)), ("all speakers", self._members(None, ""))
        )

    def _mixed(self, accent: str, gender: str, seed: int) -> Choice:
        """As much speech as `of_accent` has, from speakers of the other accents taken in turn."""
        wanted = self.of_accent(accent, gender).frames
        if not wanted:
            return Choice({}, 0.0, "the baseline")
        others = [speaker for speaker in self._members(None, "") if speaker.accent != accent]
        others.sort(key=lambda speaker: digest([seed, accent, gender, speaker.key]))
        turns: dict[tuple[str, bool], int] = {}
        order = {}
        for place, speaker in enumerate(others):
            unlike = gender not in ("", speaker.gender)
            turns[speaker.accent, unlike] = turn = turns.get((speaker.accent, unlike), 0) + 1
            order[speaker.key] = (unlike, turn, place)
        even = even_weights(self.counts, order)
        weights, frames, backoff = {}, 0.0, ""
        for key in sorted(even, key=order.__getitem__):
            own = self.counts[key].frames
            weights[key] = min(even[key], (wanted - frames) / own)
            frames += weights[key] * own
            backoff = "other accents, both genders" if order[key][0] else ""
            if np.isclose(frames, wanted):
                return Choice(weights, frames, backoff)
        enough = frames >= self.min_frames
        return (
            Choice(weights, frames, "all other accents, with less speech")
            if enough
            else Choice({}, 0.0, "the baseline")
        )

    def _members(self, accent: str | None, gender: str) -> list[Speaker]:
        return [
            speaker
            for speaker in self.speakers
            if speaker.key in self.counts
            and accent in (None, speaker.accent)
            and gender in ("", speaker.gender)
        ]

    def _first_enough(self, *candidates: tuple[str, Iterable[Speaker]]) -> Choice:
        for backoff, members in candidates:
            weights = even_weights(self.counts, (speaker.key for speaker in members))
            frames = sum(weight * self.counts[key].frames for key, weight in weights.items())
            if frames >= self.min_frames:
                return Choice(weights, frames, backoff)
        return Choice({}, 0.0, "the baseline")
