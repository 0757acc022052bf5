"""The recogniser's features: by default normalised MFCCs 0 to 12, with velocity and acceleration."""

import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from accent.kaldi.archives import Entries, halved, read_halves, read_matrices, stream, write_matrices
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import Command, expect_keys, pipeline
from accent.kaldi.waves import write_waves
from accent.kaldi.workspace import workspace

Features = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class FrontEnd:
    """Options of Kaldi's feature programs. A user's own model brings its own."""

    rate: int
    mfcc: Iterable[str] = ("--use-energy=false",)
    subtract_mean: bool = True
    divide_by_deviation: bool = False
    context: Iterable[str] = ()  # options of add-deltas or, with a transform, of splice-feats
    transform: list[list[float]] | None = None  # LDA
    frame_seconds: float = 0.01
    mean_frames: int = 6000  # the mean is the whole utterance's up to a minute, and slides over longer ones
    halved: bool = False  # whether the statics are rounded as a run stores them

    def statics(self, waves: Entries, rate: int) -> Features:
        """(frames, coefficients) for each 16-bit wave at `rate`. The waves are dithered already."""
        fixed = ["--dither=0", f"--sample-frequency={self.rate}", "--allow-downsample=true"]
        commands: list[Command] = [["compute-mfcc-feats", *self.mfcc, *fixed, "ark:-", "ark:-"]]
        if self.subtract_mean:
            window = ["--center=true", f"--cmn-window={self.mean_frames}"]
            variance = f"--norm-vars={str(self.divide_by_deviation).lower()}"
            commands.append(["apply-cmvn-sliding", *window, variance, "ark:-", "ark:-"])
        found = _through(commands, waves, lambda file, entries: write_waves(file, entries, rate))
        return ((key, halved(frames)) for key, frames in found) if self.halved else found

    def in_context(self, statics: Entries) -> Features:
        """(frames, features), which are three times the size. So a run stores only the statics."""
        with workspace() as folder:
            commands: list[Command] = [["add-deltas", *self.context, "ark:-", "ark:-"]]
            if self.transform is not None:
                (folder / "final.mat").write_bytes(BINARY + encode(np.array(self.transform, np.float32)))
                commands = [["splice-feats", *self.context, "ark:-", "ark:-"]]
                commands.append(["transform-feats", folder / "final.mat", "ark:-", "ark:-"])
            yield from _through(commands, statics, write_matrices)

    def stored(self, archives: Iterable[Path], keys: Container[str] | None = None) -> Features:
        """The features of the statics in a run's files."""
        return self.in_context(stream(archives, read_halves, keys))

    def features(self, waves: Entries, rate: int) -> Features:
        return self.in_context(self.statics(waves, rate))


def _through(
    commands: Sequence[Command], entries: Entries, write: Callable[[IO[bytes], Entries], None]
) -> Features:
    pending = iter(entries)
    if not (first := list(itertools.islice(pending, 1))):
        return
    given: list[str] = []
    returned = []

    def noted() -> Features:
        for key, value in itertools.chain(first, pending):
            given.append(key)
            yield key, value

    with pipeline(*commands, feed=lambda file: write(file, noted())) as running:
        for key, frames in read_matrices(running.stdout):
            returned.append(key)
            yield key, frames
    expect_keys(str(commands[0][0]), given, returned)
