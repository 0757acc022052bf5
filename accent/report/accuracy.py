"""From score tables to the figures by which systems are judged."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np

from accent.corpus.table import Table, speaker_weights
from accent.fusion.training import fit
from accent.scores import ScoreTable
from accent.statistics import bootstrap_interval, mcnemar, permutation_test, speaker_sums

BINS = 10
Row = tuple[object, ...]


@dataclass
class Answers:
    """One system's answers, as accent numbers, for the tested rows of all folds."""

    predicted: np.ndarray  # (rows,)
    pooled: np.ndarray  # (rows,) the answer from the mean scores of the row's speaker
    log_probabilities: np.ndarray | None = None  # (rows, accents), for families and fusions
    inner_right: int = 0
    inner_rows: int = 0


def percent(fraction: SupportsFloat) -> float:
    return round(100 * float(fraction), 2)


def calibration_error(log_probabilities: np.ndarray, labels: np.ndarray) -> float:
    """The mean distance of the top probability from the accuracy, over ten bins of equal width."""
    confidence = np.exp(log_probabilities.max(axis=1))
    excess = confidence - (log_probabilities.argmax(axis=1) == labels)
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, excess)).sum() / len(labels))


class Results:
    """Every system's answers on the same tested rows, filled fold by fold."""

    def __init__(self, table: Table, seed: int) -> None:
        self.table, self.seed = table, seed
        self.accents, self.all_labels = np.unique(table["accent"], return_inverse=True)
        tested = table["test"] & (table["fold"] >= 0)
        self.rows, self.labels = table.where(tested), self.all_labels[tested]
        _, self.first_rows, self.speaker, self.totals = np.unique(
            self.rows["speaker_key"], return_index=True, return_inverse=True, return_counts=True
        )
        self.systems: dict[str, Answers] = {}

    def add(self, tables: list[ScoreTable], family: bool = False) -> None:
        """Take in the systems of one file. A `family`'s headline is calibrated on its inner rows."""
        is_test, keys = tables[0].is_test, tables[0].keys
        places = np.searchsorted(self.rows["key"], keys[is_test])
        inner = np.searchsorted(self.table["key"], keys[~is_test])
        speaker = np.unique(self.speaker[places], return_inverse=True)[1]
        for table in tables:
            answers = self.systems.setdefault(
                table.system, Answers(*np.full((2, len(self.rows)), -1, np.int16))
            )
            scores, inner_scores = table.scores[is_test], table.scores[~is_test]
            answers.predicted[places] = scores.argmax(axis=1)
            answers.pooled[places] = speaker_sums(speaker, scores).argmax(axis=1)[speaker]
            answers.inner_right += int(np.sum(inner_scores.argmax(axis=1) == self.all_labels[inner]))
            answers.inner_rows += len(inner)
            if family and table is tables[0]:
                weights = speaker_weights(self.table["speaker_key"][inner])
                alone = fit({table.system: inner_scores}, self.all_labels[inner], weights, offsets=False)
                scores = alone.log_probabilities({table.system: scores})
            elif not table.system.startswith("fused"):
                continue
            if answers.log_probabilities is None:
                answers.log_probabilities = np.zeros((len(self.rows), len(self.accents)))
            answers.log_probabilities[places] = scores

    @property
    def headlines(self) -> list[str]:
        """Fused systems and families."""
        return [name for name, answers in self.systems.items() if answers.log_probabilities is not None]

    def right(self, system: str) -> np.ndarray:
        return self.systems[system].predicted == self.labels

    def _counts(self, right: np.ndarray) -> np.ndarray:
        return np.bincount(self.speaker, right)

    def _estimates(self, right: Mapping[str, np.ndarray], rows: np.ndarray) -> dict[str, list[float]]:
        """Accuracy and its interval on the masked rows."""
        totals = self._counts(rows)
        counts = np.column_stack([self._counts(each & rows) for each in right.values()])[totals > 0]
        low, high = bootstrap_interval(counts, totals[totals > 0], self.seed)
        figures = zip(counts.sum(axis=0) / totals.sum(), low, high, strict=True)
        return {name: list(map(percent, each)) for name, each in zip(right, figures, strict=True)}

    def accuracy(self) -> Iterator[Row]:
        names = list(
            dict.fromkeys([*self.headlines, *sorted(self.systems, key=lambda name: name.count("/"))])
        )
        estimates = self._estimates({name: self.right(name) for name in names}, np.ones(len(self.rows), bool))
        sizes = np.bincount(self.labels)
        for name in names:
            answers = self.systems[name]
            if (answers.predicted < 0).any():
                raise RuntimeError(f"{name} has no scores for some tested rows.")
            balanced = np.mean(np.bincount(self.labels, self.right(name))[sizes > 0] / sizes[sizes > 0])
            per_speaker = np.mean((answers.pooled == self.labels)[self.first_rows])
            inner = percent(answers.inner_right / answers.inner_rows) if answers.inner_rows else np.nan
            log_loss = miscalibration = np.nan
            if (logs := answers.log_probabilities) is not None:
                log_loss = -float(logs[np.arange(len(logs)), self.labels].mean())
                miscalibration = calibration_error(logs, self.labels)
            yield (
                *(name, len(self.rows), *estimates[name], percent(balanced), percent(per_speaker)),
                *(len(self.totals), inner, round(inner - estimates[name][0], 2)),
                *(round(log_loss, 4), round(miscalibration, 4)),
            )

    def by_gender(self) -> Iterator[Row]:
        right = {name: self.right(name) for name in self.headlines}
        for gender in sorted(set(self.rows["gender"].tolist()) - {""}):
            rows = self.rows["gender"] == gender
            for name, estimate in self._estimates(right, rows).items():
                yield name, gender, int(rows.sum()), *estimate

    def comparisons(self) -> Iterator[Row]:
        """Each pair of headline systems, and the i-vector vote against the votes of its groups."""
        pairs = list(itertools.combinations(self.headlines, 2))
        pairs += [("ivector", name) for name in self.systems if name.startswith("ivector/vote/")]
        if not pairs:
            return
        counts = {name: self._counts(self.right(name)) for pair in pairs for name in pair}
        differences = np.column_stack([counts[first] - counts[second] for first, second in pairs])
        intervals = bootstrap_interval(differences, self.totals, self.seed).T
        for (first, second), difference, interval in zip(pairs, differences.T, intervals, strict=True):
            by_speaker = permutation_test(counts[first], counts[second], self.seed)
            by_utterance = mcnemar(self.right(first), self.right(second))
            figures = map(percent, [difference.sum() / len(self.rows), *interval])
            yield first, second, *figures, float(f"{by_speaker:.3g}"), float(f"{by_utterance:.3g}")

    def confusions(self) -> Iterator[Row]:
        for name in self.headlines:
            counts = Counter(zip(self.labels.tolist(), self.systems[name].predicted.tolist(), strict=True))
            for (true, accent), (answer, predicted) in itertools.product(enumerate(self.accents), repeat=2):
                yield name, accent, predicted, counts[true, answer]

    def predictions(self) -> Iterator[Row]:
        described = [self.rows[name].tolist() for name in ("id", "speaker", "fold_name", "accent")]
        for name, answers in self.systems.items():
            confidence = [None] * len(self.rows)
            if answers.log_probabilities is not None:
                chosen = answers.log_probabilities[np.arange(len(self.rows)), answers.predicted]
                confidence = np.exp(chosen).round(4).tolist()
            yield from zip(
                itertools.repeat(name), *described, self.accents[answers.predicted].tolist(), confidence
            )
