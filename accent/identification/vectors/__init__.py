"""Accent identification from vectors that the user brings, such as x-vectors."""

from typing import TYPE_CHECKING

from accent.errors import AccentError
from accent.identification.family import Family
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

SUPPLIED = "work/vectors/supplied.npz"


def _prepared(experiment: Experiment, fold: str) -> Prepared:
    if missing := [path for path in experiment.settings.vectors if not path.is_file()]:
        raise AccentError(f"vectors: there is no file {missing[0]}.")
    return Prepared({"supplied": SUPPLIED}, mem_mb=1000 + experiment.size // 20, minutes=10)


FAMILY = Family(
    fit=f"{__name__}.model:fit",
    load=f"{__name__}.model:VectorClassifier",
    supplied_by="vectors",
    has_vectors=True,
    title="Your vectors",
    rules=("rules/vectors.smk",),
    stored=f"{__name__}.reading:stored",
    prepared=_prepared,
)
