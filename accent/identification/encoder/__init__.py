"""Accent identification from the pooled hidden layers of a pretrained speech encoder."""

from typing import TYPE_CHECKING

from accent.identification.family import Family
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

SHARDS_A_JOB = 2


def _prepared(experiment: "Experiment", fold: str) -> Prepared:
    embeddings = [f"work/encoder/embeddings/{n}.npz" for n in experiment.batches("wav.ark", SHARDS_A_JOB)]
    files = {"network": "work/encoder/network", "embeddings": embeddings}
    return Prepared(files, mem_mb=500 + experiment.size // 20, minutes=20)


FAMILY = Family(
    fit=f"{__name__}.training:fit",
    load=f"{__name__}.model:LayerClassifier",
    needs_extra=True,
    rules=("rules/encoder.smk",),
    stored=f"{__name__}.model:stored",
    prepared=_prepared,
)
