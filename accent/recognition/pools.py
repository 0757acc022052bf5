"""Whose speech adapts each model, and what stands in where there is too little of it."""

import functools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from accent.corpus.table import Table, even_weights
from accent.files import digest

NEIGHBOURS = 20


class Speaker(NamedTuple):
    key: str
    accent: str
    gender: str  # empty where unknown


@dataclass(frozen=True)
class Choice:
    """Those with the same weights are equal, since they give the same model."""

    weights: dict[str, float] = field(compare=False)  # by speaker key; none leaves the baseline as it is
    seconds: float = field(default=0.0, compare=False)
    backoff: str = field(default="", compare=False)  # what was used in place of what was asked for
    name: str = field(init=False)  # a digest of the weights

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", digest(self.weights))


def speakers_of(rows: Table) -> list[Speaker]:
    columns = (rows[name].tolist() for name in ("speaker_key", "accent", "gender"))
    return sorted(set(map(Speaker._make, zip(*columns, strict=True))))


class Pool:
    """The speakers from whom models may be made."""

    def __init__(
        self, speakers: list[Speaker], seconds: Mapping[str, float], least: float, seed: int = 0
    ) -> None:
        self.speakers, self.seconds, self.least, self.seed = speakers, seconds, least, seed
        self.of_accent = functools.cache(self._of_accent)
        self.pooled = functools.cache(self._pooled)
        self.mixed = functools.cache(self._mixed)

    def nearest(self, ranked: np.ndarray) -> Pool:
        """The first `NEIGHBOURS` of these speakers, or a quarter of a small pool."""
        keys = ranked[: min(NEIGHBOURS, math.ceil(len(ranked) / 4))].tolist()
        return Pool([Speaker(key, "", "") for key in keys], self.seconds, self.least, self.seed)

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

    def _mixed(self, accent: str, gender: str) -> Choice:
        """As much speech as `of_accent` has, from speakers of the other accents taken in turn."""
        wanted = self.of_accent(accent, gender).seconds
        if not wanted:
            return Choice({}, 0.0, "the baseline")
        others = [speaker for speaker in self._members(None, "") if speaker.accent != accent]
        others.sort(key=lambda speaker: digest([self.seed, accent, gender, speaker.key]))
        turns: dict[tuple[str, bool], int] = {}
        order = {}
        for place, speaker in enumerate(others):
            unlike = gender not in ("", speaker.gender)
            turns[speaker.accent, unlike] = turn = turns.get((speaker.accent, unlike), 0) + 1
            order[speaker.key] = (unlike, turn, place)
        even = even_weights({key: self.seconds[key] for key in order})
        weights, seconds, backoff = {}, 0.0, ""
        for key in sorted(even, key=order.__getitem__):
            own = self.seconds[key]
            weights[key] = min(even[key], (wanted - seconds) / own)
            seconds += weights[key] * own
            backoff = "other accents, both genders" if order[key][0] else ""
            if np.isclose(seconds, wanted):
                return Choice(weights, seconds, backoff)
        enough = seconds >= self.least
        return (
            Choice(weights, seconds, "all other accents, with less speech")
            if enough
            else Choice({}, 0.0, "the baseline")
        )

    def _members(self, accent: str | None, gender: str) -> list[Speaker]:
        return [
            speaker
            for speaker in self.speakers
            if speaker.key in self.seconds
            and accent in (None, speaker.accent)
            and gender in ("", speaker.gender)
        ]

    def _first_enough(self, *candidates: tuple[str, Iterable[Speaker]]) -> Choice:
        for backoff, members in candidates:
            weights = even_weights({speaker.key: self.seconds[speaker.key] for speaker in members})
            seconds = sum(weight * self.seconds[key] for key, weight in weights.items())
            if seconds >= self.least:
                return Choice(weights, seconds, backoff)
        return Choice({}, 0.0, "the baseline")
