"""The strongest unsupervised system, which is told neither accent nor gender."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import Counts, accumulate, add, load_counts, save_counts
from accent.acoustic.mllr import Mllr, mllr
from accent.corpus.table import even_weights
from accent.files import load_constants, read_json, save_constants, write_json
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.gmm.decoding import Decoder, Scorers
from accent.recognition.gmm.map import even_variances, log_likelihood, map_means, scale_variances
from accent.recognition.gmm.states import StateScorer, turns
from accent.recognition.pools import Speaker
from accent.recognition.recogniser import Decoded

ANY = "any"  # the gender of the model of all speakers
# Priors, in frames. Many readings of one passage overstate what is known, so the first grows with the speech.
POOLED_PRIOR_SHARE, MAP_PRIOR, VARIANCE_PRIOR = 0.3, 100, 10_000
ACCENT_PRIORS = (300_000, 100_000, 30_000, 10_000, 3000, 1000)
POOLED_MIN_FRAMES = 1000
EVENNESS = 0.5


@dataclass(frozen=True)
class Adapting:
    """How a fitted system is adapted to a recording."""

    turns: int = 5  # models that take turns on it
    rounds: int = 2  # passes from which they are adapted
    accent_min_frames: float = 1000
    speaker_min_frames: float = 200
    speaker_prior: float = 1000
    scales_variances: bool = True


ADAPTING = Adapting(turns=3, rounds=1, speaker_min_frames=600, scales_variances=False)


@dataclass(frozen=True)
class Best:
    baseline: Baseline
    models: dict[str, AcousticModel]  # by gender
    counts: dict[str, Counts]  # by gender and the accent's number, as "f-3"
    accent_prior: float
    adapting: Adapting

    @property
    def frames(self) -> float:
        """The speech that it was fitted to."""
        return sum(counts.frames for name, counts in self.counts.items() if name.startswith(ANY))

    def transcribe(
        self, decoder: Decoder, features: Sequence[np.ndarray], accents: np.ndarray
    ) -> list[Decoded | None]:
        """Each recording, adapted to itself alone. With lattices, only the first pass is a search."""
        if not decoder.search.lattice_beam:
            return self._passes(
                lambda own: decoder.decode(zip(own, features, strict=True)), features, accents
            )
        found = decoder.lattices([(self._first, frames) for frames in features])

        def alone(row: int) -> Decoded | None:
            own, paths = slice(row, row + 1), decoder.paths(found[row], features[row])
            return self._passes(
                lambda models: [decoder.rescore(each, paths) for each in models], features[own], accents[own]
            )[0]

        return list(map(alone, range(len(features))))

    @cached_property
    def _first(self) -> StateScorer:
        return StateScorer(self.models[ANY])

    def _passes(
        self,
        hear: Callable[[Iterable[Scorers]], list[Decoded | None]],
        features: Sequence[np.ndarray],
        accents: np.ndarray,
    ) -> list[Decoded | None]:
        results, start = hear([self._first] for _ in features), functools.lru_cache(1)(self._start)

        def adapted(frames: np.ndarray, last: Decoded | None, probabilities: np.ndarray) -> Scorers:
            if not last:
                return [self._first]
            counts = accumulate(self.models[ANY], [(frames, last.path)])
            gender = max(self.models, key=lambda gender: log_likelihood(self.models[gender], counts))
            return self._to_speaker(start(gender, tuple(probabilities.tolist())), frames, last.path)

        for _ in range(self.adapting.rounds):
            results = hear(map(adapted, features, results, accents))
        return results

    def _start(self, gender: str, probabilities: Sequence[float]) -> Mllr:
        """That gender's model, moved toward the probable accents."""
        model, tree = self.models[gender], self.baseline.regression_tree
        shares = {f"{gender}-{number}": share for number, share in enumerate(probabilities)}
        accents = add(model, ((self.counts[name], shares[name]) for name in shares if name in self.counts))
        return Mllr(mllr(model, tree, accents, self.adapting.accent_min_frames, self.accent_prior), tree)

    def _to_speaker(self, start: Mllr, frames: np.ndarray, alignment: np.ndarray) -> Scorers:
        """A model that is adapted to its own first pass repeats that pass's errors.

        So several take turns, and each is adapted to the frames that the others will score.
        """
        turn, model = turns(len(frames), self.adapting.turns), start.model
        masks = [turn == number for number in range(self.adapting.turns)]
        parts = [accumulate(model, [(frames[own], alignment[own])]) for own in masks]
        least, prior, unmoved = (
            self.adapting.speaker_min_frames,
            self.adapting.speaker_prior,
            StateScorer(model),
        )

        def without(part: Counts) -> StateScorer:
            rest = add(model, ((other, 1) for other in parts if other is not part))
            moved = start(rest, least, prior)
            if self.adapting.scales_variances:
                moved = scale_variances(moved, start.tree, rest, prior)
            return unmoved if moved is model else StateScorer(moved)

        return [without(part) if own.any() else self._first for part, own in zip(parts, masks, strict=True)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for gender, model in self.models.items():
            np.save(
                folder / f"{gender}.npy",
                np.array([model.gaussians.means, model.gaussians.variances], np.float32),
            )
        save_constants(folder, self.adapting)
        save_counts(folder / "accents.npz", self.counts)
        write_json(folder / "best.json", {"genders": list(self.models), "accent_prior": self.accent_prior})

    @classmethod
    def load(cls, folder: Path, baseline: Baseline) -> "Best":
        description, model = read_json(folder / "best.json"), baseline.model
        arrays = {
            gender: np.load(folder / f"{gender}.npy").astype(float) for gender in description["genders"]
        }
        models = {
            gender: replace(model, gaussians=replace(model.gaussians, means=means, variances=variances))
            for gender, (means, variances) in arrays.items()
        }
        counts = load_counts([folder / "accents.npz"])
        return cls(baseline, models, counts, description["accent_prior"], load_constants(folder, Adapting))


def fit_best(
    baseline: Baseline, speakers: Sequence[Speaker], counts: Mapping[str, Counts], accents: Sequence[str]
) -> Best:
    def summed(members: Sequence[Speaker]) -> Counts:
        weights = even_weights({speaker.key: counts[speaker.key].frames for speaker in members})
        return add(baseline.model, ((counts[key], weight) for key, weight in weights.items()))

    models, by_accent, halves = {}, {}, []
    for gender in (ANY, "f", "m"):
        members = [
            speaker for speaker in speakers if gender in (ANY, speaker.gender) and speaker.key in counts
        ]
        pooled = summed(members)
        if gender != ANY and pooled.frames < POOLED_MIN_FRAMES:
            continue
        tree = baseline.regression_tree
        model = mllr(baseline.model, tree, pooled, POOLED_MIN_FRAMES, POOLED_PRIOR_SHARE * pooled.frames)
        model = scale_variances(map_means(model, pooled, MAP_PRIOR), tree, pooled, VARIANCE_PRIOR)
        models[gender] = even_variances(model, EVENNESS)
        for number, accent in enumerate(accents):
            if own := [speaker for speaker in members if speaker.accent == accent]:
                by_accent[f"{gender}-{number}"] = summed(own)
                halves.append((gender, summed(own[::2]), summed(own[1::2])))
    gendered = [(models[gender], *pair) for gender, *pair in halves if gender != ANY or len(models) == 1]
    return Best(baseline, models, by_accent, choose_accent_prior(baseline, gendered), ADAPTING)


def choose_accent_prior(baseline: Baseline, halves: Sequence[Sequence]) -> float:
    """The prior under which half of an accent's speakers best predict the other half.

    Speakers who read one passage share its states, so a third of the states is held out as well.
    """
    held = np.repeat(np.arange(len(baseline.model.sizes)) % 3 == 0, baseline.model.sizes)
    scores = np.zeros(len(ACCENT_PRIORS))
    for model, first, second in halves:
        fitted, checked = first.only(~held), second.only(held)
        for place, prior in enumerate(ACCENT_PRIORS):
            adapted = mllr(model, baseline.regression_tree, fitted, POOLED_MIN_FRAMES, prior)
            scores[place] += log_likelihood(adapted, checked)
    return ACCENT_PRIORS[scores.argmax()]
