"""Adaptation does no harm: an adapter, or a mix of them, is kept only if it helps held-out speech."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.recognition.neural.adapters import Adapter, Mix
from accent.recognition.neural.holdout import Example, Split, shortfall
from accent.recognition.neural.training import Recipe, train
from accent.recognition.neural.whisper import Whisper
from accent.recognition.subtitles import text_of

Errors = Callable[[str, str], tuple[int, int]]  # a reference and a hypothesis to errors and reference words
Rates = dict[tuple[str, str], float]  # word error in percent, by accent and speaker
STANDARD_ERRORS = 1.0  # by which the speakers' mean gain must clear zero
TOLERATED = 1.0  # points of word error that an accent may lose
log = logging.getLogger(__name__)


class Verdict(NamedTuple):
    kept: bool
    reason: str


@dataclass(frozen=True)
class Check:
    """Held-out examples, and how their errors are counted."""

    whisper: Whisper
    examples: Sequence[Example]
    errors: Errors
    threads: int = 1

    def rates(self, mixes: Sequence[Mix]) -> Rates:
        """With a mix for each example."""
        own = [example.utterance for example in self.examples]
        pieces = (utterance.pieces if mix else [] for utterance, mix in zip(own, mixes, strict=True))
        totals: dict[tuple[str, str], np.ndarray] = {}
        decoded = self.whisper.decode(pieces, mixes, self.threads)
        for (speaker, accent, utterance), mix, found in zip(self.examples, mixes, decoded, strict=True):
            counts = self.errors(utterance.text, text_of(found) if mix else " ".join(utterance.heard))
            totals[accent, speaker] = totals.get((accent, speaker), 0) + np.array(counts)
        return {key: 100 * wrong / max(words, 1) for key, (wrong, words) in sorted(totals.items())}

    def everyone(self, mix: Mix) -> Rates:
        return self.rates([mix] * len(self.examples))


def judge(before: Rates, after: Rates) -> Verdict:
    """Compare two results of `Check.rates`. The speaker is the unit."""
    accents = np.array([accent for accent, _ in before])
    old, new = (np.array([rates[key] for key in before]) for rates in (before, after))
    change = f"{len(old)} held-out speakers' word error goes from {old.mean():.1f}% to {new.mean():.1f}%"
    if not _clearly_positive(old - new):
        return Verdict(False, f"{change}, which is no clear gain")
    for accent in np.unique(accents):
        losses = (new - old)[accents == accent]
        if losses.mean() > TOLERATED and _clearly_positive(losses):
            return Verdict(False, f"{change}, but {accent} loses {losses.mean():.1f} points")
    return Verdict(True, change)


def _clearly_positive(values: np.ndarray) -> bool:
    """A change in one speaker alone is exactly one standard error, which rounding must not tip over."""
    return len(values) > 1 and bool(
        values.mean() > STANDARD_ERRORS * values.std(ddof=1) / len(values) ** 0.5 + 1e-9
    )


def adapt(
    whisper: Whisper,
    examples: Sequence[Example],
    weights: Sequence[float],
    split: Split,
    errors: Errors,
    recipe: Recipe,
    checkpoint: Path | None = None,
    threads: int = 1,
    name: str = "the adapter",
) -> tuple[Adapter | None, Verdict]:
    """Train on the examples that have weight, and judge on those of them that are held out.

    The adapter is None if it could not be checked. One that is refused comes back with its verdict, as
    `fit_best` may still find the accents that it suits.
    """
    fit, check = ([examples[at] for at in side if weights[at] > 0] for side in split)
    adapter, verdict = None, Verdict(False, shortfall(fit, check))
    if not verdict.reason:
        used = [weights[at] for at in split.fit if weights[at] > 0]
        adapter = train(whisper, [own.utterance for own in fit], used, recipe, (), checkpoint, threads, name)
        held = Check(whisper, check, errors, threads)
        verdict = judge(held.everyone(()), held.everyone([(adapter, 1.0)]))
    log.info("%s is %s: %s", name, "kept" if verdict.kept else "refused", verdict.reason)
    return adapter, verdict
