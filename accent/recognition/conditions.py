"""The conditions: for each, whose speech adapts the model of a test speaker. Nothing else names them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from accent.recognition.pools import Choice, Pool
from accent.recognition.recogniser import Recogniser

Stage = Literal["known", "identified", "saved"]


@dataclass(frozen=True)
class Condition:
    name: str
    description: str
    # From the speakers on offer, an accent and the test speaker's gender. None runs the saved recogniser.
    choose: Callable[[Pool, str, str], Choice] | None
    accent: str = ""  # `true`, `reference`, or the system that identifies it
    then_speaker: bool = False  # whether a first pass over the speaker's own speech adapts the model further
    parts: int | None = None  # which set of `parts.speaker` that speech is, if not the test speech
    fold_only: bool = False  # whether the speakers on offer are the fold's even where all others may adapt
    controls: tuple[str, ...] = ()  # what it is tested against, beside the baseline
    by_voice: bool = False  # whether only the speakers nearest in that system's vectors are on offer

    @property
    def identifier(self) -> str:
        return "" if self.accent in ("true", "reference") else self.accent

    @property
    def stage(self) -> Stage:
        return "saved" if not self.choose else "identified" if self.identifier else "known"


def _nobody(pool: Pool, accent: str, gender: str) -> Choice:
    return Choice({})


def _everyone(pool: Pool, accent: str, gender: str) -> Choice:
    return pool.pooled(gender)


def _of_accent(pool: Pool, accent: str, gender: str) -> Choice:
    if accent:
        return pool.of_accent(accent, gender)
    return replace(pool.pooled(gender), backoff="all accents, as none was identified")


def _of_others(pool: Pool, accent: str, gender: str) -> Choice:
    return pool.mixed(accent, gender)


BASELINE, TRUE_ACCENT, SPEAKER, BEST, NATIVE = "B0", "B2", "S0", "best", "native"
POOLED, FOLD_POOLED, MIXED = "pooled", "pooled_fold", "mixed"
NEAREST, VOICES = "nearest", "ivector"
SELECTED = ("A", "A1", "A0", TRUE_ACCENT)  # the first that ran stands for selection by accent in the headline
_RIVALS = (MIXED, POOLED, TRUE_ACCENT, SPEAKER)
CONDITIONS = [
    Condition(BASELINE, "the baseline", _nobody),
    Condition("B1", "adapted to the reference accent", _of_accent, "reference"),
    Condition(TRUE_ACCENT, "adapted to the true accent", _of_accent, "true", controls=(MIXED, POOLED)),
    Condition(SPEAKER, "unsupervised speaker adaptation", _nobody, then_speaker=True),
    Condition("A", "adapted to the accent that fused identifies", _of_accent, "fused", controls=_RIVALS),
    Condition("A0", "adapted to the accent that i-vectors identify", _of_accent, "ivector", controls=_RIVALS),
    Condition(
        "A1", "adapted to the accent that phonotactics identify", _of_accent, "phonotactic", controls=_RIVALS
    ),
    Condition("BS", "the true accent, then speaker adaptation", _of_accent, "true", True),
    Condition(
        "AS",
        "the accent that phonotactics identify, then speaker adaptation",
        _of_accent,
        "phonotactic",
        True,
    ),
    Condition(
        NEAREST,
        "adapted to the speakers nearest in i-vector space",
        _everyone,
        VOICES,
        controls=(POOLED, TRUE_ACCENT),
        by_voice=True,
    ),
    Condition(POOLED, "adapted to all accents", _everyone),
    Condition(
        FOLD_POOLED, "adapted to all accents, by the speakers that best has", _everyone, fold_only=True
    ),
    Condition(MIXED, "adapted to as much speech as B2, from the other accents", _of_others, "true"),
    Condition(
        BEST,
        "accent models mixed by probability, then speaker adaptation; told neither accent nor gender",
        None,
        controls=(POOLED,),
    ),
]
TITLES = {
    **{BASELINE: "unadapted", "B1": "reference accent", TRUE_ACCENT: "true accent", SPEAKER: "own speech"},
    **{"A": "identified accent", "A0": "accent by i-vectors", "A1": "accent by phones"},
    **{"BS": "true accent and own speech", "AS": "accent by phones and own speech"},
    **{POOLED: "all accents", FOLD_POOLED: "all accents in the fold", MIXED: "other accents"},
    **{NEAREST: "nearest speakers", BEST: "saved model", NATIVE: "native speech"},
}
NATIVE_CONDITION = Condition(NATIVE, "the baseline on the native test set", _nobody)


def shared_choices(pool: Pool, accents: Collection[str], genders: Collection[str]) -> dict[Choice, str]:
    """The models that the conditions ask for whoever the test speakers are, and what a log may call each."""
    return {
        one.choose(pool, accent, gender): f"{one.name} for {accent}" if one.accent else one.name
        for accent in accents
        for gender in genders
        for one in CONDITIONS
        if one.choose and one.name in (TRUE_ACCENT, MIXED, POOLED)
    }


@dataclass(frozen=True)
class Protocol:
    """What the config and the corpus allow of the conditions."""

    reference_accent: str | None
    identifiers: Sequence[str]
    speaker_parts: Sequence[Sequence[str]]
    leave_one_out: bool  # whether all other speakers adapt, and not only the fold's training speakers
    seed: int
    adapts_on_demand: bool = True  # so there can be a model for a gender, or for one test speaker

    def of(self, recogniser: Recogniser) -> Protocol:
        """As far as that recogniser can follow it."""
        own = replace(self, identifiers=[name for name in self.identifiers if name in recogniser.selects_by])
        return replace(own, leave_one_out=False, adapts_on_demand=False) if recogniser.trains_ahead else own

    def without_identifiers(self) -> Protocol:
        """For the conditions that need none, which a change of families must not rerun."""
        return replace(self, identifiers=[])

    def conditions(self, adapts_to_speaker: bool) -> list[Condition]:
        allowed = []
        for one in CONDITIONS:
            if (
                (one.accent == "reference" and not self.reference_accent)
                or (one.identifier and one.identifier not in self.identifiers)
                or (one.then_speaker and not adapts_to_speaker)
                or (one.by_voice and not self.adapts_on_demand)
                or (one.fold_only and not self.leave_one_out)
            ):
                continue
            # The saved recogniser has only the fold's speakers, so its control must have no more.
            allowed.append(
                replace(one, controls=(FOLD_POOLED,)) if self.leave_one_out and not one.choose else one
            )
            for number in range(len(self.speaker_parts) if one.name == SPEAKER else 0):
                description = f"{one.description} on set {number + 1} of the speaker's parts"
                allowed.append(
                    replace(one, name=f"{SPEAKER}-{number}", description=description, parts=number)
                )
        return allowed
