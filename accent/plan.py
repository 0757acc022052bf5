"""Everything that shapes the workflow, fixed before any job runs. Planning writes nothing."""

from dataclasses import dataclass

from accent.config import Settings
from accent.corpus.planning import Dataset, plan_datasets
from accent.corpus.table import ALL
from accent.systems import choose_systems


@dataclass(frozen=True)
class Plan:
    settings: Settings
    datasets: dict[str, Dataset]  # `corpus`, and where needed `cuts`, `baseline` and `native`
    rate: int
    identified: str  # the dataset whose utterances get an accent: `cuts` if there is one, else `corpus`
    folds: list[str]  # those with test rows; `all` is not among them
    accents: list[str]
    systems: list[str]

    @property
    def fold_pattern(self) -> str:
        return "|".join([*self.folds, ALL])


def plan(settings: Settings) -> Plan:
    datasets, rate = plan_datasets(settings)
    rows = datasets["corpus"].rows
    identified = "cuts" if "cuts" in datasets else "corpus"
    folds = [str(fold) for fold in sorted(set(rows["fold"].tolist())) if fold >= 0]
    return Plan(
        settings=settings,
        datasets=datasets,
        rate=rate,
        identified=identified,
        folds=folds,
        accents=sorted(set(rows["accent"].tolist())),
        systems=choose_systems(settings, datasets[identified].rows, folds),
    )
