"""The plan's utterance tables: how they reach the jobs, and how a rule names them and their columns."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from accent.config import Settings
from accent.corpus.clips import CLIPS
from accent.corpus.experiment import Experiment
from accent.corpus.listing import listed_datasets, save_listing
from accent.corpus.planning import plan_datasets
from accent.corpus.probing import Headers
from accent.files import digest, read_json, replace_json
from accent.workflow.lock import STATE

LABELS = ("speaker_key", "group", "accent", "fold", "train", "test")


class PlannedRows(Experiment):
    # Snakemake knows what settings made a file only from its own records. If a folder has come without
    # them, this file is new, and as an input of the first rules it has everything made again.
    records_began = STATE / "accent-records"

    def __init__(self, settings: Settings, in_job: bool) -> None:
        """A cluster's job reads the Snakefile again, and takes the rows that its run has listed."""
        self.pointer = STATE / f"accent-listing-{digest(settings.model_dump(mode='json'))}"
        listing = Path(read_json(self.pointer)) if in_job and self.pointer.exists() else None
        self.listed = listing = listing if listing and listing.exists() else None
        self.headers = Headers(None if listing else STATE / "accent-headers.json")
        planned = listed_datasets(listing) if listing else plan_datasets(settings, self.headers)
        super().__init__(settings, *planned)
        self.loaded = {name: dataset for name, dataset in self.datasets.items() if not dataset.origin}

    @cached_property
    def listing(self) -> Path:
        """It is named for the rows, which must not change once this has been read."""
        if self.listed:
            return self.listed
        rows = {name: (it.origin and it.audio) or it.whole_digest() for name, it in self.datasets.items()}
        return STATE / "listings" / digest([self.rate, rows])

    def share_rows(self, alone: bool) -> None:
        """Put the rows, which are too many for a command line, among Snakemake's state for jobs to read."""
        save_listing(self.listing, self, alone)
        self.headers.save()
        if alone:  # or else only once jobs start, since a live run's jobs must keep their own plan
            self.point_jobs_here()
        if not self.records_began.exists():
            self.records_began.touch()

    def point_jobs_here(self) -> None:
        replace_json(self.pointer, str(self.listing))

    def table(self, dataset: str | None = None) -> str | list[str]:
        """A table as an input: the rows with good audio. `columns`, under the same name, adds the rest."""
        name = dataset or self.identified
        return f"work/data/{name}/kept.json" if name in self.datasets else []

    def columns(self, dataset: str, *names: str) -> dict[str, object] | None:
        """The columns that a step may read beside `key`. It reruns when they or the audio change."""
        return (
            {"columns": names, "digest": self.datasets[dataset].digest(names)}
            if dataset in self.datasets
            else None
        )

    def labels(self, *further: str) -> dict[str, object] | None:
        return self.columns(self.identified, *LABELS, *further)

    def passed(self, dataset: str) -> str:
        """The file that says that a dataset's present audio has passed the check."""
        return f"work/data/{dataset}/passed-{self.datasets[dataset].digest([])}"

    def loaded_where(self, test: Callable[[str], bool]) -> str:
        """A wildcard's constraint."""
        return "|".join(filter(test, self.loaded)) or "none"

    def heard_inputs(self, clips: bool = True) -> dict[str, object]:
        """With `heard_columns`, what gives a step the identified rows and the clips as one table."""
        spans = self.heard("spans.json") if clips else self.files(self.identified, "spans.json")
        return {"table": self.table(), "clips": self.table(CLIPS) if clips else [], "spans": spans}

    def heard_columns(self, *further: str) -> dict[str, object]:
        columns = {"table": self.labels(*further), "clips": self.columns(CLIPS, *LABELS, "clip", *further)}
        return columns | {"inner_folds": self.settings.inner_folds, "seed": self.settings.seed}

    @property
    def notes(self) -> list[str]:
        """What the user should know of how the corpora were read and used."""
        return [note for dataset in self.loaded.values() for note in dataset.notes]

    @cached_property
    def table_mb(self) -> int:
        """Memory for the tables and some tens of systems' scores. On a cluster, Snakemake takes 400 MB."""
        rows = sum(len(dataset.rows) + len(dataset.left_out) for dataset in self.loaded.values())
        return 800 + rows // 200 + self.size * len(self.accents) // 250
