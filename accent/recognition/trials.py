"""Test speakers under conditions: a condition chooses who adapts, an engine adapts, and a session decodes."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from accent.corpus.table import Table, scored_rows, training_rows, units_of
from accent.corpus.text import transcripts_of
from accent.files import digest
from accent.identification.scores import NO_ANSWER, ScoreTable, answers, by_speaker
from accent.recognition.conditions import Condition, Protocol
from accent.recognition.outcomes import Outcome
from accent.recognition.pools import Choice, Pool, Speaker, speakers_of
from accent.recognition.recogniser import Engine
from accent.recognition.session import Recipe, Session
from accent.recognition.voices import Voices
from accent.scoring.statistics import speaker_sums

MODELS = 24  # that are kept once they are built
Identified = Mapping[str, tuple[str, float]]  # by speaker key: an accent or none, and the seconds that told


class Subject(NamedTuple):
    """A test speaker."""

    speaker: Speaker
    keys: list[str]  # the utterances that are scored


@dataclass(frozen=True)
class Trial:
    """One speaker in one condition."""

    subject: Subject
    recipe: Recipe
    outcome: Outcome  # as yet without its words


def subjects_of(rows: Table, fold: str, shard: str | None = None) -> list[Subject]:
    """The speakers who have test rows with a transcript."""
    rows = rows.where(scored_rows(rows, fold) & (shard is None or rows["shard"] == shard))
    rows = rows.find(list(transcripts_of(rows)))
    return [Subject(one, rows["key"][rows["speaker_key"] == one.key].tolist()) for one in speakers_of(rows)]


def adapting_rows(table: Table, fold: str, leave_one_out: bool) -> Table:
    return table.where(table["adapt"] if leave_one_out else training_rows(table, fold, "adapt"))


def identify_speakers(scores: ScoreTable, table: Table) -> Identified:
    rows, accents = table.find(scores.keys[scores.is_test]), [*scores.accents.tolist(), ""]
    picked = answers(by_speaker(scores.scores[scores.is_test], rows["speaker_key"], rows["seconds"]))
    told = zip(picked, speaker_sums(rows["speaker_key"], rows["seconds"]).tolist(), strict=True)
    named = ((accents[-1 if accent == NO_ANSWER else accent], seconds) for accent, seconds in told)
    return dict(zip(np.unique(rows["speaker_key"]).tolist(), named, strict=True))


class Trials:
    def __init__(
        self, engine: Engine, table: Table, fold: str, protocol: Protocol, voices: Voices | None = None
    ) -> None:
        self.voices = voices
        self.engine, self.table, self.fold, self.protocol = engine, table, fold, protocol
        self.session, self.pool = Session(engine.decode), functools.lru_cache(2)(self._pool)
        refusal = getattr(engine, "refusal", lambda weights: "")
        self.refusal = functools.lru_cache(MODELS)(lambda choice: choice.weights and refusal(choice.weights))
        self.adapted = functools.lru_cache(MODELS)(lambda choice: engine.adapt(choice.weights))
        self.places = table.runs("speaker_key")
        self.seconds = dict(zip(table["key"].tolist(), table["seconds"].tolist(), strict=True))

    def _pool(self, without: str | None) -> Pool:
        """The fold's training speakers, or all but one speaker and their group."""
        rows = adapting_rows(self.table, self.fold, bool(without))
        if without:
            rows = rows.where(units_of(rows) != units_of(self.table)[self.table["speaker_key"] == without][0])
        return Pool(speakers_of(rows), self.engine.seconds, self.engine.least_seconds, self.protocol.seed)

    def _recipe(self, choice: Choice) -> Recipe:
        return Recipe(choice.name, lambda: self.adapted(choice))

    def _supervised(
        self, condition: Condition, subject: Subject, identified: Mapping[str, Identified]
    ) -> Trial:
        assert condition.choose
        key, true, gender = subject.speaker
        gender = gender if self.protocol.adapts_on_demand else ""
        accent, heard = {"true": true, "reference": self.protocol.reference_accent}.get(condition.accent), 0.0
        if condition.identifier:
            accent, heard = identified[condition.identifier].get(key, ("", 0.0))
        pool = self.pool(key if self.protocol.leave_one_out and not condition.fold_only else None)
        if condition.by_voice:
            assert self.voices
            pool, accent, gender = pool.nearest(self.voices.ranked(key, pool)), "", ""
        choice = condition.choose(pool, accent or "", gender)
        if refusal := self.refusal(choice):
            choice = Choice({}, 0.0, f"the baseline, since {refusal}")
        outcome = Outcome(
            condition.name, {}, self.fold, gender, accent or "", choice.seconds, heard, choice.backoff
        )
        return Trial(subject, self._recipe(choice), outcome)

    def _own_speech(self, condition: Condition, subject: Subject) -> list[str]:
        if condition.parts is None:
            return subject.keys if condition.then_speaker else []
        own = self.table.where(self.places[subject.speaker.key])
        return own["key"][np.isin(own["part"], self.protocol.speaker_parts[condition.parts])].tolist()

    def _speaker_adapted(self, trial: Trial, keys: list[str]) -> Trial:
        heard = self.session.heard(trial.recipe, keys)
        outcome = replace(trial.outcome, own_seconds=sum(self.seconds[key] for key in heard))
        if outcome.own_seconds < self.engine.least_seconds:
            backoff = "; ".join(filter(None, [outcome.backoff, "no speaker adaptation"]))
            return replace(trial, outcome=replace(outcome, backoff=backoff))
        engine: Any = self.engine
        name = f"{trial.recipe.name} {digest(keys)}"
        return Trial(
            trial.subject, Recipe(name, lambda: engine.adapt_to_speaker(trial.recipe.build(), heard)), outcome
        )

    def plan(
        self,
        conditions: Sequence[Condition],
        subjects: Sequence[Subject],
        identified: Mapping[str, Identified],
    ) -> list[Trial]:
        """Each speaker's model in each condition, after whatever first passes that takes."""
        pairs = [(condition, subject) for subject in subjects for condition in conditions]
        first = [(self._supervised(*pair, identified), self._own_speech(*pair)) for pair in pairs]
        self.session.decode((trial.recipe, keys) for trial, keys in first)
        return [
            self._speaker_adapted(trial, keys) if condition.then_speaker else trial
            for (condition, _), (trial, keys) in zip(pairs, first, strict=True)
        ]

    def run(
        self,
        conditions: Sequence[Condition],
        subjects: Sequence[Subject],
        identified: Mapping[str, Identified],
    ) -> list[Outcome]:
        trials = self.plan(conditions, subjects, identified)
        self.session.decode((trial.recipe, trial.subject.keys) for trial in trials)
        return [
            replace(
                trial.outcome, texts={key: self.session.text(trial.recipe, key) for key in trial.subject.keys}
            )
            for trial in trials
        ]
