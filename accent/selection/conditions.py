"""The paper's conditions and our controls: for each, the model that decodes a test speaker."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from accent.asr.baseline import Baseline
from accent.asr.counts import Counts, accumulate, add
from accent.asr.decoding import Decoder, Search
from accent.asr.mllr import mllr
from accent.asr.text import transcripts_of
from accent.corpus.table import Table, training_rows
from accent.files import digest
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_matrices, stream
from accent.selection.outcomes import Outcome
from accent.selection.pools import Choice, Pool, Speaker, speakers_of
from accent.selection.session import Decodings, Recipe, Session

UNADAPTED = Choice({}, 0.0)


class Subject(NamedTuple):
    """A test speaker."""

    speaker: Speaker
    fold: str
    keys: list[str]  # the utterances that are scored


@dataclass(frozen=True)
class Trial:
    """One speaker in one condition."""

    condition: str
    subject: Subject
    recipe: Recipe
    accent: str = ""  # of the model that was asked for
    others_frames: float = 0.0  # other speakers' speech in the model
    own_frames: int = 0  # the speaker's own speech that chose or adapted it
    backoff: str = ""


def subjects_of(rows: Table) -> list[Subject]:
    """The speakers who have test rows with a transcript."""
    rows = rows.where(rows["test"] & (rows["fold"] >= 0))
    rows = rows.find(list(transcripts_of(rows)))
    owns = {speaker: rows.where(rows["speaker_key"] == speaker.key) for speaker in speakers_of(rows)}
    return [Subject(speaker, str(own["fold"][0]), own["key"].tolist()) for speaker, own in owns.items()]


def held_apart(table: Table) -> np.ndarray:
    """For each row, what leaving its speaker out leaves out: the speaker, or their whole group."""
    return np.where(table["group"] == "", table["speaker_key"], np.char.add("group ", table["group"]))


class Conditions:
    def __init__(
        self,
        baseline: Baseline,
        table: Table,
        counts: Mapping[str, Counts],
        min_frames: float,
        leave_one_out: bool,
    ) -> None:
        self.baseline, self.table, self.counts = baseline, table, counts
        self.min_frames, self.leave_one_out = min_frames, leave_one_out
        self.fold_pool = functools.cache(self._fold_pool)
        self.built = functools.lru_cache(32)(lambda recipe: recipe.build()[0])

    def _fold_pool(self, fold: str) -> Pool:
        rows = self.table.where(training_rows(self.table, fold, "adapt"))
        return Pool(speakers_of(rows), self.counts, self.min_frames)

    def pool(self, subject: Subject) -> Pool:
        if not self.leave_one_out:
            return self.fold_pool(subject.fold)
        unit = held_apart(self.table)
        others = unit != unit[self.table["speaker_key"] == subject.speaker.key][0]
        return Pool(speakers_of(self.table.where(others & self.table["adapt"])), self.counts, self.min_frames)

    def supervised(self, condition: str, subject: Subject, choice: Choice, accent: str = "") -> Trial:
        weights = sorted(choice.weights.items())

        def build() -> list[AcousticModel]:
            model = self.baseline.model
            counts = add(model, ((self.counts[key], weight) for key, weight in weights))
            return [mllr(model, self.baseline.regression_tree, counts, self.min_frames)]

        recipe = Recipe(digest(weights), build)
        return Trial(condition, subject, recipe, accent, choice.frames, backoff=choice.backoff)

    def of_accent(self, condition: str, subject: Subject, accent: str) -> Trial:
        choice = self.pool(subject).of_accent(accent, subject.speaker.gender)
        return self.supervised(condition, subject, choice, accent)

    def speaker_adapted(self, session: Session, wanted: Sequence[tuple[Trial, list[str]]]) -> list[Trial]:
        """Each trial after unsupervised MLLR, from its model's first pass over the utterances beside it."""
        session.decode((trial.recipe, keys) for trial, keys in wanted)
        return [
            self._speaker_adapted(trial, keys, session.heard(trial.recipe, keys)) for trial, keys in wanted
        ]

    def _speaker_adapted(
        self, trial: Trial, keys: list[str], heard: list[tuple[np.ndarray, np.ndarray]]
    ) -> Trial:
        frames = sum(len(alignment) for _, alignment in heard)
        if frames < self.min_frames:
            backoff = "; ".join(filter(None, [trial.backoff, "no speaker adaptation"]))
            return replace(trial, own_frames=frames, backoff=backoff)

        def build() -> list[AcousticModel]:
            model = self.built(trial.recipe)
            return [mllr(model, self.baseline.regression_tree, accumulate(model, heard), self.min_frames)]

        return replace(trial, recipe=Recipe(f"{trial.recipe.name} {digest(keys)}", build), own_frames=frames)

    def without_identification(
        self,
        session: Session,
        subjects: Sequence[Subject],
        reference_accent: str | None,
        speaker_parts: Sequence[Sequence[str]],
        seed: int,
    ) -> list[Trial]:
        """B0, B1, B2, `pooled`, `mixed`, S0, S0 on each set of parts, and BS."""
        trials, adapting = [], []
        for subject in subjects:
            (key, accent, gender), pool = subject.speaker, self.pool(subject)
            plain, true = self.supervised("B0", subject, UNADAPTED), self.of_accent("B2", subject, accent)
            trials += [plain, true, self.supervised("pooled", subject, pool.pooled(gender))]
            trials.append(self.supervised("mixed", subject, pool.mixed(accent, gender, seed), accent))
            if reference_accent:
                trials.append(self.of_accent("B1", subject, reference_accent))
            adapting += [
                (replace(plain, condition="S0"), subject.keys),
                (replace(true, condition="BS"), subject.keys),
            ]
            for number, parts in enumerate(speaker_parts):
                own = self.table["speaker_key"] == key
                keys = self.table["key"][own][np.isin(self.table["part"][own], parts)].tolist()
                adapting.append((replace(plain, condition=f"S0-{number}"), keys))
        return trials + self.speaker_adapted(session, adapting)

    def with_identification(
        self, session: Session, subjects: Sequence[Subject], chosen: Mapping[str, Mapping[str, str]]
    ) -> list[Trial]:
        """A0 and A1, for which `chosen` has each speaker's identified accent, and AS on top of A1."""
        trials = []
        for (condition, accents), subject in itertools.product(chosen.items(), subjects):
            if accent := accents.get(subject.speaker.key):
                trial = self.of_accent(condition, subject, accent)
            else:
                trial = self.supervised(condition, subject, self.pool(subject).pooled(subject.speaker.gender))
                trial = replace(trial, backoff="all accents, as none was identified")
            trials.append(replace(trial, own_frames=session.frames(subject.keys)))
        adapting = [
            (replace(one, condition="AS"), one.subject.keys) for one in trials if one.condition == "A1"
        ]
        return trials + self.speaker_adapted(session, adapting)


def outcomes_of(baseline: Baseline, session: Session, trials: Sequence[Trial]) -> list[Outcome]:
    """Decode whatever the trials still need."""
    session.decode((trial.recipe, trial.subject.keys) for trial in trials)
    frame_seconds = baseline.front_end.frame_seconds
    return [
        Outcome(
            trial.condition,
            {key: session.words(trial.recipe, key) for key in trial.subject.keys},
            trial.subject.fold,
            trial.subject.speaker.gender,
            trial.accent,
            trial.others_frames * frame_seconds,
            trial.own_frames * frame_seconds,
            trial.backoff,
        )
        for trial in trials
    ]


def sessions(
    baseline: Baseline,
    table: Table,
    shard: str,
    features: Path,
    graphs: Mapping[str, Path],
    search: Search,
    decoded: Decodings,
) -> Iterator[tuple[Session, list[Subject]]]:
    """A shard's test speakers, with a session on their fold's graph. Folds may share a graph."""
    subjects = subjects_of(table.where(table["shard"] == shard))
    frames = dict(stream([features], read_matrices))
    for graph in sorted(set(graphs.values())):
        session = Session(Decoder(graph, baseline, search), frames, decoded)
        yield session, [subject for subject in subjects if graphs[subject.fold] == graph]
