"""The i-vector family: features, UBM, total-variability extractor, and the voters on top."""

from typing import TYPE_CHECKING

from accent.identification.family import Family
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment


def _prepared(experiment: Experiment, fold: str) -> Prepared:
    from accent.identification.ivector.grid import grid_of

    grid = grid_of(experiment)
    return Prepared(
        files={
            "systems": [
                f"work/ivector/{fold}/{size}/{it}systems.npz" for it in ("", "clip-") for size in grid.sizes
            ],
            "fitted": grid.files([fold], "backends.npz"),
            "ivectors": grid.files([fold], "ivectors.ark") + grid.files([fold], "clips.ark"),
        },
        settings={"seed": experiment.settings.seed},
        mem_mb=grid.scores_mb,
        minutes=10,
        offers={
            "scores": ["work/ivector/paper.npz"],
            "points": ["work/ivector/points.npz"],
            "vectors": grid.files(experiment.folds, "ivectors.ark"),
        },
        advice=grid.advice,
    )


FAMILY = Family(
    fit=f"{__name__}.voting:fit",
    load=f"{__name__}.model:Voters",
    has_vectors=True,
    title="I-vectors",
    rules=("rules/ivector.smk", "rules/backends.smk"),
    stored=f"{__name__}.model:stored",
    prepared=_prepared,
)
