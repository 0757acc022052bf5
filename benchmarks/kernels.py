"""How near each numerical stage comes to this machine's single-precision matrix product, on one core.

python -m benchmarks.kernels
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from accent.identification.ivector import batched, codebook, ubm
from accent.identification.ivector.extractor import Extractor, principal_start
from accent.identification.ivector.features import WIDTH

SIZE, UTTERANCES, FRAMES = 256, 240, 1400


def rate(operations: float, work: Callable[[], object]) -> float:
    """Billions of operations a second, at the best of five tries."""
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return operations / min(seconds) / 1e9


def extracted(extractor: Extractor, statistics: np.ndarray) -> list[np.ndarray]:
    return list(batched.extract(extractor, statistics))


def main() -> None:
    rng = np.random.default_rng(0)
    square = rng.random((3000, 3000), dtype=np.float32)
    peak = rate(2 * len(square) ** 3, lambda: square @ square)
    print(f"matrix product: {peak:.0f} GFLOP/s")

    def show(stage: str, operations: float, work: Callable[[], object]) -> None:
        reached = rate(operations, work)
        print(f"{stage}: {reached:.0f} GFLOP/s, {reached / peak:.0%}")

    centres = rng.normal(size=(SIZE, WIDTH))
    frames: np.ndarray = (centres[rng.integers(SIZE, size=(UTTERANCES, FRAMES))] / 2).astype(np.float32)
    frames += rng.standard_normal(frames.shape, dtype=np.float32)
    sample = codebook.sample_frames(frames, UTTERANCES * FRAMES, SIZE)
    model = ubm.from_codebook(sample, codebook.grow(sample, SIZE))
    gather = ubm.Statistics(model)
    statistics = np.array([gather(each) for each in frames])
    cell = 2 * SIZE * WIDTH
    show(
        "codebook",
        (codebook.ITERATIONS + 0.5) * 4 / 3 * cell * len(sample),
        lambda: codebook.grow(sample, SIZE),
    )
    show("UBM pass", 4 * cell * len(sample), lambda: ubm.em_pass(model, sample))
    show("statistics", 3 * cell * UTTERANCES * FRAMES, lambda: [gather(each) for each in frames])
    for dim in (100, 400):
        start = principal_start(statistics, model, dim, seed=0)
        shared, product = SIZE * WIDTH * dim**2, SIZE * dim**2 + cell * dim
        extraction = shared + UTTERANCES * (product + dim**3 / 3)
        training = extraction + UTTERANCES * (product + 2 * dim**3 / 3) + SIZE * dim**3 / 3 + 4 * shared
        show(f"extractor pass, {dim}", training, partial(batched.em_pass, start, statistics))
        show(f"extraction, {dim}", extraction, partial(extracted, start, statistics))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
