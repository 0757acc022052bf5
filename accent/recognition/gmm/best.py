"""The strongest unsupervised system, which is told neither accent nor gender."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import Counts, accumulate, add, load_counts, save_counts
from accent.acoustic.mllr import mllr
from accent.corpus.table import even_weights
from accent.files import load_constants, read_json, save_constants, write_json
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.gmm.decoding import turns
from accent.recognition.gmm.map import log_likelihood, map_means, scale_variances
from accent.recognition.pools import Speaker
from accent.recognition.session import Recipe, Session

ANY = "any"  # the gender of the model of all speakers
# Priors, in frames. Many readings of one passage overstate what is known, so the first grows with the speech.
POOLED_PRIOR_SHARE, MAP_PRIOR, VARIANCE_PRIOR = 0.3, 100, 10_000
ACCENT_PRIORS = (300_000, 100_000, 30_000, 10_000, 3000, 1000)
POOLED_MIN_FRAMES = 1000


@dataclass(frozen=True)
class Adapting:
    """How a fitted system is adapted to a recording."""

    turns: int = 5  # models that take turns on it
    rounds: int = 2  # passes from which they are adapted
    accent_min_frames: float = 1000
    speaker_min_frames: float = 200
    speaker_prior: float = 1000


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

    def recipes(
        self, session: Session, features: Mapping[str, np.ndarray], accents: np.ndarray
    ) -> dict[str, Recipe]:
        """The model of each recording by key, adapted to that recording alone."""

        def after(last: Recipe, key: str, probabilities: np.ndarray) -> Recipe:
            heard = [(features[key], result.path) for result in session.heard(last, [key]).values()]
            return Recipe(f"{last.name} {key}", lambda: self.adapted(heard, probabilities))

        recipes = dict.fromkeys(features, Recipe(ANY, lambda: [self.models[ANY]]))
        for _ in range(self.adapting.rounds):
            session.decode((recipe, [key]) for key, recipe in recipes.items())
            recipes = {key: after(recipes[key], key, own) for key, own in zip(features, accents, strict=True)}
        return recipes

    def adapted(
        self, heard: list[tuple[np.ndarray, np.ndarray]], probabilities: np.ndarray
    ) -> list[AcousticModel]:
        """The likeliest gender's model, moved toward the probable accents and then toward the speaker.

        A model that is adapted to its own first pass repeats that pass's errors. So several take turns, and
        each is adapted to the frames that the others will score.
        """
        tree, first = self.baseline.regression_tree, accumulate(self.models[ANY], heard)
        gender = max(self.models, key=lambda gender: log_likelihood(self.models[gender], first))
        model = self.models[gender]
        shares = {f"{gender}-{number}": share for number, share in enumerate(probabilities.tolist())}
        accents = add(model, ((self.counts[name], shares[name]) for name in shares if name in self.counts))
        model = mllr(model, tree, accents, self.adapting.accent_min_frames, self.accent_prior)

        def stretches(turn: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
            for frames, alignment in heard:
                own = turns(len(frames), self.adapting.turns) == turn
                yield frames[own], alignment[own]

        parts = [accumulate(model, stretches(turn)) for turn in range(self.adapting.turns)]
        least, prior = self.adapting.speaker_min_frames, self.adapting.speaker_prior
        rests = [add(model, ((other, 1) for other in parts if other is not part)) for part in parts]
        return [scale_variances(mllr(model, tree, rest, least, prior), tree, rest, prior) for rest in rests]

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
        models[gender] = scale_variances(map_means(model, pooled, MAP_PRIOR), tree, pooled, VARIANCE_PRIOR)
        for number, accent in enumerate(accents):
            if own := [speaker for speaker in members if speaker.accent == accent]:
                by_accent[f"{gender}-{number}"] = summed(own)
                halves.append((gender, summed(own[::2]), summed(own[1::2])))
    gendered = [(models[gender], *pair) for gender, *pair in halves if gender != ANY or len(models) == 1]
    return Best(baseline, models, by_accent, choose_accent_prior(baseline, gendered), Adapting())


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
