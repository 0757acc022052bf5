"""Accent identification from speech that is aligned with its transcript."""

from typing import TYPE_CHECKING

from accent.acoustic import BASELINE, CONTEXT_FREE
from accent.identification.family import Family
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment


def prepared(experiment: Experiment, fold: str = "") -> Prepared:
    segments, rows = experiment.files(experiment.identified, "segments.npz"), experiment.size
    return Prepared(
        {"baseline": BASELINE, "context_free": CONTEXT_FREE, "segments": segments},
        mem_mb=900 + min(rows, 2500) + rows // 20 + 10 * experiment.hours(),
        minutes=10 + rows // 2000,
        offers={"results": ["results/distinctive.tsv"]},
    )


FAMILY = Family(
    fit=f"{__name__}.training:fit",
    load=f"{__name__}.model:SegmentClassifier",
    needs_text=True,
    needs_baseline=True,
    title="Aligned sounds",
    rules=("rules/segments.smk",),
    stored=f"{__name__}.segments:load_measured",
    prepared=prepared,
)
