"""The strongest unsupervised system, which is told neither accent nor gender."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import Counts, accumulate, add
from accent.acoustic.mllr import Mllr
from accent.files import load_constants, read_json, save_constants, write_json
from accent.kaldi.acoustic import AcousticModel
from accent.recognition.gmm import format_1
from accent.recognition.gmm.decoding import Decoder
from accent.recognition.gmm.map import log_likelihood, scale_variances
from accent.recognition.gmm.states import Scorers, StateScorer, turns
from accent.recognition.recogniser import Decoded

ANY = "any"  # the gender of the model of all speakers


@dataclass(frozen=True)
class Adapting:
    """How a fitted system is adapted to a recording."""

    turns: int = 5  # models that take turns on it
    rounds: int = 2  # passes from which they are adapted
    accent_min_frames: float = 1000
    speaker_min_frames: float = 200
    speaker_prior: float = 1000
    scales_variances: bool = True
    first_breadth: float = 1.0  # of the first search, which only has to align


@dataclass(frozen=True)
class Best:
    baseline: Baseline
    models: dict[str, AcousticModel]  # by gender
    moves: dict[str, np.ndarray]  # by gender: (accents, ...) the `Mllr.moves` of its model to each accent
    frames: float  # the speech that it was fitted to
    adapting: Adapting

    def transcribe(
        self, decoder: Decoder, features: Sequence[np.ndarray], accents: np.ndarray
    ) -> list[Decoded | None]:
        """Each recording, adapted to itself alone."""
        start = functools.lru_cache(1)(self._start)

        def adapted(frames: np.ndarray, last: Decoded | None, probabilities: np.ndarray) -> Scorers:
            if not last:
                return [self._first]
            counts = accumulate(self.models[ANY], [(frames, last.path)])
            gender = max(self.models, key=lambda gender: log_likelihood(self.models[gender], counts))
            return self._to_speaker(start(gender, tuple(probabilities.tolist())), frames, last.path)

        thinned = list(map(decoder.thin, features))
        results = decoder.decode((([self._first], own) for own in thinned), self.adapting.first_breadth)
        for _ in range(self.adapting.rounds):
            models = map(adapted, features, results, accents, strict=True)
            results = decoder.decode(zip(models, thinned, strict=True))
        return results

    @cached_property
    def _first(self) -> StateScorer:
        return StateScorer(self.models[ANY])

    def _start(self, gender: str, probabilities: Sequence[float]) -> Mllr:
        """That gender's model, moved toward the probable accents."""
        moves = self.moves[gender]
        mixed = np.tensordot(np.array(probabilities[: len(moves)], np.float32), moves, 1)
        return Mllr(self._adapters[gender].moved(mixed), self.baseline.regression_tree)

    @cached_property
    def _adapters(self) -> dict[str, Mllr]:
        return {gender: Mllr(model, self.baseline.regression_tree) for gender, model in self.models.items()}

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

    @classmethod
    def of(
        cls,
        baseline: Baseline,
        models: dict[str, AcousticModel],
        counts: Mapping[tuple[str, int], Counts],
        prior: float,
        adapting: Adapting,
    ) -> Best:
        """From the counts of each gender and accent's number. An accent without any moves nothing."""
        moves, numbers = {}, range(max((number for _, number in counts), default=0) + 1)
        for gender, model in models.items():
            adapter, nothing = Mllr(model, baseline.regression_tree), add(model, [])
            own = (counts.get((gender, number), nothing) for number in numbers)
            moves[gender] = np.array(
                [adapter.moves(it, adapting.accent_min_frames, prior) for it in own], np.float32
            )
        frames = sum(own.frames for (gender, _), own in counts.items() if gender == ANY)
        return cls(baseline, models, moves, frames, adapting)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for gender, model in self.models.items():
            np.save(
                folder / f"{gender}.npy",
                np.array([model.gaussians.means, model.gaussians.variances], np.float32),
            )
        save_constants(folder, self.adapting)
        halves = {gender: moves.astype(np.float16) for gender, moves in self.moves.items()}
        np.savez(folder / "moves.npz", allow_pickle=False, **halves)
        write_json(folder / "best.json", {"genders": list(self.models), "frames": self.frames})

    @classmethod
    def load(cls, folder: Path, baseline: Baseline) -> Best:
        description, model = read_json(folder / "best.json"), baseline.model
        arrays = {
            gender: np.load(folder / f"{gender}.npy").astype(float) for gender in description["genders"]
        }
        models = {
            gender: replace(model, gaussians=replace(model.gaussians, means=means, variances=variances))
            for gender, (means, variances) in arrays.items()
        }
        adapting = load_constants(folder, Adapting)
        if "accent_prior" in description:
            return cls.of(
                baseline, models, format_1.accent_counts(folder), description["accent_prior"], adapting
            )
        with np.load(folder / "moves.npz") as file:
            moves = {gender: file[gender].astype(np.float32) for gender in models}
        return cls(baseline, models, moves, description["frames"], adapting)
