"""The UBM and the extractor, trained and applied by Kaldi's binaries."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from accent.errors import AccentError
from accent.identification.ivector.features import FEATURES
from accent.identification.ivector.ubm import MIN_OCCUPANCY, MIN_VARIANCE
from accent.kaldi.archives import Entries, write_matrices
from accent.kaldi.process import run


def _run_on(frames: Entries, *commands: Iterable[object]) -> None:
    """Feed features to a pipeline, whose first program must use every utterance."""
    lines = [list(command) for command in commands]
    messages = run(*lines, feed=lambda file: write_matrices(file, frames)).messages
    if skipped := re.search(r"Done \d+ files[,;] ([1-9]\d*) with errors", messages):
        raise AccentError(
            f"{lines[0][0]} skipped {skipped[1]} utterances. Its messages are in the job's log."
        )


def ubm_pass(old: Path, new: Path, frames: np.ndarray) -> None:
    floors = [f"--min-gaussian-occupancy={MIN_OCCUPANCY}", f"--min-variance={MIN_VARIANCE}"]
    _run_on(
        [("sample", frames)],
        ["gmm-global-acc-stats", old, "ark:-", "-"],
        ["gmm-global-est", "--remove-low-count-gaussians=false", *floors, old, "-", new],
    )


def write_posteriors(ubm: Path, size: int, frames: Entries, index: Path) -> None:
    """Write the script file `index`, and beside it the archive to which it points."""
    pruning = [f"--n={size}", f"--min-post={FEATURES.min_posterior}"]
    _run_on(
        frames,
        ["gmm-global-get-post", *pruning, ubm, "ark:-", f"ark,scp:{index.with_suffix('.ark')},{index}"],
    )


def join_posteriors(indexes: Iterable[Path], joined: Path) -> Path:
    joined.write_bytes(b"".join(index.read_bytes() for index in indexes))
    return joined


def extractor_pass(old: Path, new: Path, frames: Entries, posteriors: Path) -> None:
    # One thread, because Kaldi's sums on several are not repeatable.
    accumulate = ["ivector-extractor-acc-stats", "--update-variances=false", "--compute-auxf=false"]
    estimate = ["ivector-extractor-est", "--diagonalize=false", f"--gaussian-min-count={MIN_OCCUPANCY}"]
    _run_on(
        frames,
        [*accumulate, "--num-threads=1", old, "ark:-", f"scp:{posteriors}", "-"],
        [*estimate, "--num-threads=1", old, "-", new],
    )


def write_ivectors(extractor: Path, frames: Entries, posteriors: Path, ivectors: Path) -> None:
    program = ["ivector-extract", "--compute-objf-change=false", "--num-threads=1"]
    _run_on(frames, [*program, extractor, "ark:-", f"scp:{posteriors}", f"ark:{ivectors}"])
