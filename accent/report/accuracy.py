"""From score tables to the figures by which systems are judged."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from accent.corpus.table import Table, places_of, speaker_weights, tested_rows
from accent.identification.fusion.training import fit
from accent.identification.scores import FUSED, ScoreTable, answers, by_speaker, given
from accent.scoring.statistics import bootstrap_interval, mcnemar, percent, permutation_test

BINS = 10
UNSEEN = -2
PREDICTIONS = ["system", "id", "speaker", "fold", "accent", "predicted", "probability"]
Row = tuple[object, ...]


@dataclass
class Answers:
    """One system's answers, as accent numbers, for the tested rows of all folds."""

    predicted: np.ndarray  # (rows,)
    pooled: np.ndarray  # (rows,) the answer from the mean scores of the row's speaker
    log_probabilities: np.ndarray | None = None  # (rows, accents), for families and fusions
    inner_right: int = 0
    inner_rows: int = 0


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
        tested = tested_rows(table)
        self.rows, self.labels = table.where(tested), self.all_labels[tested]
        _, self.first_rows, self.speaker, self.totals = np.unique(
            self.rows["speaker_key"], return_index=True, return_inverse=True, return_counts=True
        )
        self.systems: dict[str, Answers] = {}

    def add(self, tables: list[ScoreTable], family: bool = False) -> None:
        """Take in the systems of one file. A `family`'s headline is calibrated on its inner rows."""
        is_test, keys = tables[0].is_test, tables[0].keys
        places, inner = (
            places_of(self.rows["key"], keys[is_test]),
            places_of(self.table["key"], keys[~is_test]),
        )
        speaker = np.unique(self.speaker[places], return_inverse=True)[1]
        for table in tables:
            own = self.systems.setdefault(
                table.system, Answers(*np.full((2, len(self.rows)), UNSEEN, np.int16))
            )
            scores, inner_scores = table.scores[is_test], table.scores[~is_test]
            own.predicted[places] = answers(scores)
            own.pooled[places] = answers(by_speaker(scores, speaker, self.rows["seconds"][places]))[speaker]
            own.inner_right += int(np.sum(answers(inner_scores) == self.all_labels[inner]))
            own.inner_rows += len(inner)
            if family and table is tables[0]:
                weights = speaker_weights(self.table["speaker_key"][inner])
                alone = fit({table.system: inner_scores}, self.all_labels[inner], weights, offsets=False)
                scores = alone.log_probabilities({table.system: scores})
            elif not table.system.startswith(FUSED):
                continue
            if own.log_probabilities is None:
                own.log_probabilities = np.zeros((len(self.rows), len(self.accents)))
            own.log_probabilities[places] = scores

    @property
    def headlines(self) -> list[str]:
        """Fused systems and families."""
        return [name for name, own in self.systems.items() if own.log_probabilities is not None]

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
            own = self.systems[name]
            if (own.predicted == UNSEEN).any():
                raise RuntimeError(f"{name} has no scores for some tested rows.")
            balanced = np.mean(np.bincount(self.labels, self.right(name))[sizes > 0] / sizes[sizes > 0])
            per_speaker = np.mean((own.pooled == self.labels)[self.first_rows])
            inner = percent(own.inner_right / own.inner_rows) if own.inner_rows else np.nan
            log_loss = miscalibration = np.nan
            if (logs := own.log_probabilities) is not None:
                # No answer is as good as a guess, and claims no probability.
                truth = np.nan_to_num(logs[np.arange(len(logs)), self.labels], nan=-np.log(len(self.accents)))
                log_loss, answered = -float(truth.mean()), given(logs)
                miscalibration = (
                    calibration_error(logs[answered], self.labels[answered]) if answered.any() else np.nan
                )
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
        """Each pair of headline systems, and a family's vote against the votes of its groups."""
        pairs = list(itertools.combinations(self.headlines, 2))
        pairs += [(name.partition("/")[0], name) for name in self.systems if name.split("/")[1:2] == ["vote"]]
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

    def predictions(self, name: str) -> pd.DataFrame:
        """Under `PREDICTIONS`. A row that got no answer has no `predicted` accent."""
        own, rows = self.systems[name], self.rows
        confidence = np.full(len(rows), np.nan)
        if own.log_probabilities is not None:
            confidence = np.exp(own.log_probabilities[np.arange(len(rows)), own.predicted]).round(4)
        described = [rows[column] for column in ("id", "speaker", "fold_name", "accent")]
        columns = [name, *described, np.append(self.accents, "")[own.predicted], confidence]
        return pd.DataFrame(dict(zip(PREDICTIONS, columns, strict=True)))

    def confusions(self) -> Iterator[Row]:
        for name in self.headlines:
            rows = self.predictions(name)
            answered = [*self.accents, *[""] * int((rows["predicted"] == "").any())]
            counts = pd.crosstab(rows["accent"], rows["predicted"]).reindex(
                index=self.accents, columns=answered, fill_value=0
            )
            yield from (
                (name, accent, predicted, n)
                for accent, own in counts.iterrows()
                for predicted, n in own.items()
            )
