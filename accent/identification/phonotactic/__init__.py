"""Parallel phone recognition, n-gram vectors and SVMs (section 5.2 of the model-selection paper)."""

from typing import TYPE_CHECKING

from accent.acoustic import BASELINE, CONTEXT_FREE
from accent.identification.family import Family
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

SHARDS_A_JOB = 4


def _prepared(experiment: Experiment, fold: str) -> Prepared:
    recognisers = 1 + (experiment.settings.phonotactic.recognisers or 2 * len(experiment.accents))
    hours = (1 + experiment.hours()) * recognisers
    batches = experiment.batches("mfcc.ark", SHARDS_A_JOB)
    files = {
        "baseline": BASELINE,
        "context_free": CONTEXT_FREE,
        "recognisers": f"work/phonotactic/{fold}/recognisers",
    }
    phones = {"phones": [f"work/phonotactic/{fold}/phones/{batch}.npz" for batch in batches]}
    order = experiment.settings.phonotactic.order
    return Prepared({**files, **phones}, {"order": order}, 1000 + 8 * hours, 5 + hours // 10)


FAMILY = Family(
    fit=f"{__name__}.training:fit",
    load=f"{__name__}.model:PhoneClassifier",
    needs_baseline=True,
    title="Phone sequences",
    rules=("rules/phonotactic.smk",),
    stored=f"{__name__}.recognisers:load_phones",
    prepared=_prepared,
)
