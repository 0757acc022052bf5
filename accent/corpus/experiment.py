"""An experiment's shape before any job runs: its datasets and views, folds, and the files of its shards."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from accent.config import Settings
from accent.corpus.clips import CLIPS, LIMITS
from accent.corpus.dataset import Dataset
from accent.corpus.table import ALL, tested_rows
from accent.corpus.text import normalise
from accent.corpus.views import WHOLE
from accent.parallel import blocks


@dataclass(eq=False)
class Experiment:
    settings: Settings
    datasets: Mapping[str, Dataset]  # `corpus` and its views, and where needed `baseline` and `native`
    rate: int

    @property
    def identified(self) -> str:
        """The view whose rows get an accent."""
        return "cuts" if "cuts" in self.datasets else WHOLE

    @property
    def recognised(self) -> str:
        """The view whose rows adapt the recognisers and are decoded."""
        return "sides" if "sides" in self.datasets else WHOLE

    @cached_property
    def folds(self) -> list[str]:
        """Those with test rows; `all` is not among them."""
        return [str(fold) for fold in sorted(set(self.datasets[WHOLE].rows["fold"].tolist())) if fold >= 0]

    @property
    def saved_fold(self) -> str:
        """The fold whose files make the saved model. A test corpus stays unseen by that too."""
        return self.folds[0] if self.settings.test_corpus else ALL

    @cached_property
    def has_word_error(self) -> bool:
        """Whether there is a recogniser, and a test row with words against which to count its errors."""
        rows = self.datasets[WHOLE].rows
        return bool(self.settings.asr) and any(map(normalise, rows["text"][tested_rows(rows)]))

    @cached_property
    def accents(self) -> list[str]:
        return sorted(set(self.datasets[WHOLE].rows["accent"].tolist()))

    @property
    def size(self) -> int:
        """The rows and clips that get an accent, by which jobs' memory scales."""
        return len(self.datasets[self.identified].rows) + len(LIMITS) * len(self.datasets[CLIPS].rows)

    def hours(self, dataset: str = WHOLE) -> int:
        """By which jobs' run times scale."""
        return round(self.datasets[dataset].rows["seconds"].sum() / 3600) if dataset in self.datasets else 0

    @cached_property
    def shard_hours(self) -> int:
        """Of the longest shard, rounded up, by which its jobs' memory and run times scale."""
        loaded = (it for it in self.datasets.values() if not it.origin)
        return math.ceil(max(it.seconds(shard) for it in loaded for shard in it.shards) / 3600) or 1

    def shards(self, dataset: str) -> list[str]:
        return self.datasets[dataset].shards if dataset in self.datasets else []

    def speakers(self, dataset: str, shard: str) -> list[str]:
        own = self.datasets[dataset]
        return sorted(set(own.rows["speaker_key"][own.places[shard]].tolist()))

    def files(self, dataset: str, name: str, stage: str = "data") -> list[str]:
        """A file of each shard of a dataset, in key order."""
        return [f"work/{stage}/{dataset}/{shard}/{name}" for shard in self.shards(dataset)]

    def heard(self, name: str) -> list[str]:
        """The `files` of all that a family hears: the identified view, and the clips."""
        return self.files(self.identified, name) + self.files(CLIPS, name)

    def batches(self, name: str, size: int, clips: bool = True) -> dict[str, list[str]]:
        """Those files by the number of their batch, which has `size` shards and their clips."""
        shards, views = self.shards(self.identified), [self.identified, *[CLIPS] * clips]
        present = {view: set(self.shards(view)) for view in views}
        return {
            str(number): [
                f"work/data/{view}/{shard}/{name}"
                for view in views
                for shard in shards[block]
                if shard in present[view]
            ]
            for number, block in enumerate(blocks(len(shards), size))
        }
