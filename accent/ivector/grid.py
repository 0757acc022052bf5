"""Which UBM sizes and dimensions a run trains, and what they will cost."""

from dataclasses import dataclass

from accent.config.ivector import IvectorSettings
from accent.corpus.table import Table, training_rows
from accent.errors import AccentError
from accent.ivector.extractor import START_UTTERANCES
from accent.ivector.features import FRAME_SECONDS, WIDTH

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

    @property
    def points(self) -> list[tuple[int, int]]:
        return [(size, dim) for size in self.sizes for dim in self.dims]

    def memory_mb(self, size: int, dim: int) -> int:
        """Peak of the job that trains one extractor."""
        squares, projections = size * dim * dim / 2, size * WIDTH * dim
        start = 8 * min(self.utterances, START_UTTERANCES) * size * WIDTH + 12 * projections
        if self.engine == "kaldi":
            training = 40 * squares + 48 * projections + 800 * dim * dim
        else:
            training = 8 * squares + 16 * projections + 1100 * dim * dim + 3100 * size * WIDTH
        return round(200 + max(start, training) / 1e6)

    def kaldi_minutes(self, size: int, dim: int) -> float:
        """Rough CPU time of one extractor on Kaldi's binaries."""
        utterance = 2.5e-10 * size * dim * (dim / 2 + 2 * WIDTH) + 1e-10 * dim**3
        return (self.passes + 1) * (self.utterances * utterance + 4e-10 * size * dim**3) / 60

    def advice(self, pending: list[tuple[int, int]]) -> str:
        minutes = sum(self.kaldi_minutes(*point) for point in pending)
        if self.engine != "kaldi" or minutes < LONG_RUN_MINUTES:
            return ""
        return (
            f"Training these extractors on Kaldi's binaries takes roughly {minutes:.0f} CPU-minutes. "
            "The setting `ivector: {engine: batched}` trains the same models several times faster."
        )


def choose_grid(settings: IvectorSettings, rows: Table, folds: list[str]) -> Grid:
    """The configured grid, if the fold with the least training speech supports it, or a default that fits."""
    training = {fold: rows["seconds"][training_rows(rows, fold)] for fold in folds}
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
    return Grid(sizes, dims, len(rows), settings.engine, settings.passes)
