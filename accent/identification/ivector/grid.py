"""Which UBM sizes and dimensions a run trains, and what they will cost."""

import functools
from dataclasses import dataclass
from typing import Any

from accent.corpus.experiment import Experiment
from accent.corpus.table import training_rows
from accent.errors import AccentError
from accent.identification.ivector.extractor import START_UTTERANCES
from accent.identification.ivector.features import FRAME_SECONDS, WIDTH

LEAST_FRAMES = 100  # of training audio a Gaussian; fewer are refused
AMPLE_FRAMES = 600  # what the default sizes get
SMALLEST_SAVED = 256  # codebooks below this size cost less to split again than a job costs to start
LONG_RUN_MINUTES = 10


@dataclass(frozen=True)
class Grid:
    sizes: list[int]
    dims: list[int]
    utterances: int
    engine: str
    passes: int
    scores_mb: int  # every single system's scores a few times over, and a block of rows' i-vectors
    batches: dict[str, list[str]]  # of files of features

    def files(self, folds: list[str], name: str) -> list[str]:
        """A file of every extractor."""
        return [
            f"work/ivector/{f}/{size}/{dim}/{name}" for f in folds for size in self.sizes for dim in self.dims
        ]

    def for_kaldi(self, files: object) -> object:
        """Files that only Kaldi's binaries make and read."""
        return files if self.engine == "kaldi" else []

    def memory_mb(self, size: int, dim: int) -> int:
        """Peak of the job that trains one extractor."""
        squares, projections = size * dim * dim / 2, size * WIDTH * dim
        start = 8 * min(self.utterances, START_UTTERANCES) * size * WIDTH + 12 * projections
        if self.engine == "kaldi":
            training = 40 * squares + 48 * projections + 800 * dim * dim
        else:
            training = 8 * squares + 16 * projections + 1100 * dim * dim + 3100 * size * WIDTH
        return round(600 + max(start, training) / 1e6)

    def kaldi_minutes(self, size: int, dim: int) -> float:
        """Rough CPU time of one extractor on Kaldi's binaries."""
        utterance = 2.5e-10 * size * dim * (dim / 2 + 2 * WIDTH) + 1e-10 * dim**3
        return (self.passes + 1) * (self.utterances * utterance + 4e-10 * size * dim**3) / 60

    def advice(self, jobs: list[tuple[str, dict[str, str]]]) -> str:
        pending = (wildcards for rule, wildcards in jobs if rule == "train_extractor")
        minutes = sum(self.kaldi_minutes(int(job["size"]), int(job["dim"])) for job in pending)
        if self.engine != "kaldi" or minutes < LONG_RUN_MINUTES:
            return ""
        return (
            f"Training these extractors on Kaldi's binaries takes roughly {minutes:.0f} CPU-minutes. "
            "The setting `ivector: {engine: batched}` trains the same models several times faster."
        )


def half_codebook(wildcards: Any) -> list[str]:
    """The codebook from which one of a size grows, if that is saved."""
    size = int(wildcards.size)
    return [f"work/ivector/{wildcards.fold}/{size // 2}/codebook.npy"] if size > SMALLEST_SAVED else []


@functools.cache
def grid_of(experiment: Experiment) -> Grid:
    """The configured grid, if the fold with the least training speech supports it, or a default that fits."""
    settings, rows = experiment.settings.ivector, experiment.datasets[experiment.identified].rows
    training = {fold: rows["seconds"][training_rows(rows, fold)] for fold in experiment.folds}
    fold = min(training, key=lambda fold: training[fold].sum())
    frames, count = int(training[fold].sum() / FRAME_SECONDS), len(training[fold])
    fitting = [size for size in (2**power for power in range(1, 10)) if size * AMPLE_FRAMES <= frames]
    sizes = sorted(set(settings.ubm_sizes or fitting[-2:] or [2]))
    if sizes[-1] * LEAST_FRAMES > frames:
        raise AccentError(
            f"ivector.ubm_sizes: {sizes[-1]} Gaussians need {sizes[-1] * LEAST_FRAMES:,} frames "
            f"({LEAST_FRAMES} each), and fold {fold} trains on {frames:,} "
            f"({frames * FRAME_SECONDS / 60:.1f} minutes in {count} utterances). "
            f"Ask for at most {2 ** max((frames // LEAST_FRAMES).bit_length() - 1, 1)}, or add speech."
        )
    supervector = sizes[0] * WIDTH
    # Just under the number of training utterances is the worst place for a dimension: their i-vectors are
    # then nearly equidistant, and inner scores say little. So the defaults lie either side of it.
    default = [min(100, count // 20 * 10 or 5, supervector // 2), min(300, count // 8 * 10 + 10, supervector)]
    dims = sorted(set(settings.dims or default))
    if dims[-1] > supervector:
        raise AccentError(
            f"ivector.dims: {dims[-1]} is more than the {supervector} numbers that it would summarise "
            f"({sizes[0]} Gaussians of {WIDTH} features). Ask for fewer dimensions or a larger UBM."
        )
    systems = len(sizes) * len(dims) * len(experiment.settings.backends.pairings) + 20
    scores_mb = 800 + len(rows) * len(experiment.accents) * systems // 40_000
    scores_mb += (1 + len(rows) // 32_000) * len(sizes) * sum(dims) // 20
    return Grid(
        sizes,
        dims,
        len(rows),
        settings.engine,
        settings.passes,
        scores_mb,
        experiment.batches("sdc.ark", 8, clips=False),
    )
