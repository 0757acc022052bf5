"""Accent identification from the pooled hidden layers of a pretrained speech encoder."""

from typing import TYPE_CHECKING

from accent.identification.family import Family
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

SHARDS_A_JOB = 2
AMPLE_HOURS = 5


def thinning(experiment: Experiment) -> int:
    """One row in so many gives windows and noisy copies. It seldom changes as a corpus grows."""
    return 1 << max(0, (experiment.hours() // AMPLE_HOURS).bit_length() - 1)


def _prepared(experiment: Experiment, fold: str) -> Prepared:
    embeddings = [f"work/encoder/embeddings/{n}.npz" for n in experiment.batches("wav.ark", SHARDS_A_JOB)]
    files = {"network": "work/encoder/network", "embeddings": embeddings}
    return Prepared(
        files, mem_mb=2000 + experiment.size // 15, minutes=20, offers={"whisper": ["work/encoder/whisper"]}
    )


FAMILY = Family(
    fit=f"{__name__}.training:fit",
    load=f"{__name__}.model:LayerClassifier",
    needs_extra=True,
    has_vectors=True,
    title="Pretrained encoder",
    rules=("rules/encoder.smk",),
    stored=f"{__name__}.stored:read",
    prepared=_prepared,
)
