"""The adaptation that is told nothing: none, the pooled adapter, or accents' mixes weighed by probability."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Literal

from accent.files import read_json, write_json
from accent.recognition.neural.adapters import Adapter, Mix, load_adapter, save_adapter
from accent.recognition.neural.harm import Check, Errors, Rates, judge
from accent.recognition.neural.holdout import Example, Split, shortfall
from accent.recognition.neural.training import Recipe, train
from accent.recognition.neural.whisper import Whisper

Probabilities = Mapping[str, float]  # empty for speech that got no accent
TOP_RATE = 0.5  # as a share of the recipe's
TOP_BOTTLENECK = 64
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Best:
    choice: Literal["none", "pooled", "mixed"]
    reason: str
    pooled: Adapter = field(default_factory=dict)
    suits: dict[str, bool] = field(default_factory=dict)  # whether each accent uses the pooled adapter
    suits_all: bool = False  # whether other speech does
    on_top: dict[str, Adapter] = field(default_factory=dict)
    least_weight: float = 0.02  # an adapter with less would cost time and change little

    def mix(self, probabilities: Probabilities) -> Mix:
        """For one utterance."""
        known = {accent: float(probabilities.get(accent, 0)) for accent in self.suits}
        share = sum(p for accent, p in known.items() if self.suits[accent])
        share += self.suits_all * (1 - sum(known.values()))
        mix = [(self.pooled, share), *((adapter, known[accent]) for accent, adapter in self.on_top.items())]
        return [(adapter, weight) for adapter, weight in mix if weight >= self.least_weight]

    def save(self, folder: Path) -> None:
        for name, adapter in [("pooled", self.pooled), *enumerate(self.on_top.values())]:
            save_adapter(adapter, folder / f"{name}.safetensors")
        write_json(folder / "best.json", vars(self) | {"pooled": None, "on_top": list(self.on_top)})

    @classmethod
    def load(cls, folder: Path) -> Best:
        stored = read_json(folder / "best.json")
        on_top = {
            name: load_adapter(folder / f"{at}.safetensors") for at, name in enumerate(stored["on_top"])
        }
        return cls(**stored | {"pooled": load_adapter(folder / "pooled.safetensors"), "on_top": on_top})


def fit_best(
    whisper: Whisper,
    examples: Sequence[Example],
    probabilities: Sequence[Probabilities],
    split: Split,
    pooled: Adapter | None,
    errors: Errors,
    recipe: Recipe,
    checkpoints: Path | None = None,
    threads: int = 1,
) -> Best:
    """Train each accent's adapter on top of `pooled`, and keep what wins on the held-out examples.

    `pooled` is what `adapt` gave for the same split, kept or not. Each held-out example's `probabilities`
    must come from an identifier that never heard its speaker; the other examples' are not read.
    """
    fit, held = ([examples[at] for at in side] for side in split)
    if pooled is None:
        return Best("none", shortfall(fit, held))
    check = Check(whisper, held, errors, threads)
    plain, shared = check.everyone(()), check.everyone([(pooled, 1.0)])
    verdict = judge(plain, shared)
    # Bottlenecks in the decoder can harm other accents, so the pooled adapter has none, and these are narrow.
    above = replace(
        recipe, decoder=True, bottleneck=TOP_BOTTLENECK, learning_rate=TOP_RATE * recipe.learning_rate
    )
    suits, on_top = dict[str, bool](), dict[str, Adapter]()
    for number, accent in enumerate(sorted({example.accent for example in fit})):
        own_fit, own_held = (
            [example for example in side if example.accent == accent] for side in (fit, held)
        )
        if reason := shortfall(own_fit, own_held):
            log.info("%s gets no adapter of its own: %s", accent, reason)
            continue
        own_plain, own_shared = _of(accent, plain), _of(accent, shared)
        suits[accent] = judge(own_plain, own_shared).kept
        checkpoint = checkpoints and checkpoints / f"{number}.safetensors"
        speech = [example.utterance for example in own_fit]
        top = train(
            whisper,
            speech,
            [1] * len(speech),
            above,
            [(pooled, 1.0)],
            checkpoint,
            threads,
            f"best for {accent}",
        )
        both = replace(check, examples=own_held).everyone([(pooled, 1.0), (top, 1.0)])
        own = judge(own_shared if suits[accent] else own_plain, both)
        log.info("%s: its own adapter is %s: %s", accent, "kept" if own.kept else "refused", own.reason)
        if own.kept:
            on_top[accent] = top

    best = Best("pooled", verdict.reason, pooled, {}, True) if verdict.kept else Best("none", verdict.reason)
    # If the accents' own adapters harm speakers who are taken for them, the pooled one alone may not.
    for tops in [on_top] * bool(on_top) + [{}] * bool(set(suits.values()) - {verdict.kept}):
        mixed = Best("mixed", "", pooled, suits | dict.fromkeys(tops, True), verdict.kept, tops)
        rates = check.rates([mixed.mix(probabilities[at]) for at in split.check])
        safe = judge(plain, rates)
        log.info("The mixture with %d accents' own adapters: %s", len(tops), safe.reason)
        if safe.kept and (not verdict.kept or fmean(rates.values()) < fmean(shared.values())):
            best = replace(mixed, reason=f"{safe.reason}, and to {fmean(shared.values()):.1f}% if pooled")
            break
    log.info("best is %s: %s", best.choice, best.reason)
    return best


def _of(accent: str, rates: Rates) -> Rates:
    return {key: rate for key, rate in rates.items() if key[0] == accent}
