"""The recogniser's features: by default MFCCs 0 to 12 less their mean, with velocity and acceleration."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from accent.kaldi.archives import Entries, read_matrices, write_waves
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import Command, expect_keys, pipeline
from accent.kaldi.workspace import workspace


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

    def features(self, waves: Entries, rate: int) -> Iterator[tuple[str, np.ndarray]]:
        """(frames, features) for each 16-bit wave at `rate`. The waves are dithered already."""
        pending = iter(waves)
        if not (first := list(itertools.islice(pending, 1))):
            return
        given: list[str] = []
        returned = []

        def noted() -> Iterator[tuple[str, np.ndarray]]:
            for key, samples in itertools.chain(first, pending):
                given.append(key)
                yield key, samples

        fixed = ["--dither=0", f"--sample-frequency={self.rate}", "--allow-downsample=true"]
        commands: list[Command] = [["compute-mfcc-feats", *self.mfcc, *fixed, "ark:-", "ark:-"]]
        if self.subtract_mean:
            window = ["--center=true", f"--cmn-window={self.mean_frames}"]
            variance = f"--norm-vars={str(self.divide_by_deviation).lower()}"
            commands.append(["apply-cmvn-sliding", *window, variance, "ark:-", "ark:-"])
        with workspace() as folder:
            if self.transform is None:
                commands.append(["add-deltas", *self.context, "ark:-", "ark:-"])
            else:
                (folder / "final.mat").write_bytes(BINARY + encode(np.array(self.transform, np.float32)))
                commands.append(["splice-feats", *self.context, "ark:-", "ark:-"])
                commands.append(["transform-feats", folder / "final.mat", "ark:-", "ark:-"])
            with pipeline(*commands, feed=lambda file: write_waves(file, noted(), rate)) as running:
                for key, frames in read_matrices(running.stdout):
                    returned.append(key)
                    yield key, frames
        expect_keys("compute-mfcc-feats", given, returned)
