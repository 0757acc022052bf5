"""Everything that shapes the workflow, fixed before any job runs, and the listing that jobs read."""

from dataclasses import dataclass
from pathlib import Path

from accent.config import Settings
from accent.corpus.listing import save_listing
from accent.corpus.planning import Dataset, plan_datasets
from accent.corpus.table import ALL
from accent.files import digest
from accent.lock import STATE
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


def share_rows(plan: Plan, alone: bool) -> Path:
    """Put the rows, which are too many for a command line, among Snakemake's own state for jobs to read."""
    loaded = {name: dataset for name, dataset in plan.datasets.items() if not dataset.origin}
    folder = STATE / "listings" / digest({name: dataset.whole_digest() for name, dataset in loaded.items()})
    left_out = [row for dataset in loaded.values() for row in dataset.left_out]
    save_listing(folder, {name: dataset.rows for name, dataset in loaded.items()}, left_out, alone)
    return folder
