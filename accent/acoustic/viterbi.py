"""Viterbi training of one GMM-HMM with Kaldi, pass by pass."""

import logging
import math
import os
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from accent.acoustic.alignment import SCALES, write_transcripts
from accent.acoustic.graphs import Pronunciations
from accent.acoustic.passes import run_passes
from accent.files import link
from accent.kaldi.archives import Entries, write_matrices
from accent.kaldi.process import Command, run
from accent.parallel import ordered_map

log = logging.getLogger(__name__)

BLOCK_FRAMES, BLOCK_ROWS = 250_000, 100
HASTY_FRAMES = 140  # a Gaussian must have, for half of the speech to be enough


@dataclass(frozen=True)
class Schedule:
    passes: int
    realign: Sequence[int]
    last_split: int  # Gaussians are added evenly up to this pass
    hasty: int = 0  # so many first passes align and count only half of the blocks, the halves in turn


@dataclass(frozen=True)
class Stage:
    """Viterbi training of one model on fixed blocks of utterances, whose sums do not depend on threads."""

    folder: Path
    blocks: range
    frames: int
    threads: int

    @classmethod
    def prepare(
        cls,
        folder: Path,
        features: Callable[[Container[str]], Entries],
        frames: int,
        transcripts: Mapping[str, Sequence[str]],
        lexicon: Pronunciations,
        threads: int,
    ) -> Stage:
        folder.mkdir(exist_ok=True)
        keys = sorted(transcripts)
        count = min(2 * math.ceil(frames / BLOCK_FRAMES / 2), math.ceil(len(keys) / BLOCK_ROWS))
        for block in range(count):
            (folder / f"feats.{block}").write_bytes(b"")
            own = {key: transcripts[key] for key in keys[block::count]}
            write_transcripts(folder / f"text.{block}", own, lexicon)
        block_of = {key: place % count for place, key in enumerate(keys)}
        for key, matrix in features(block_of):
            # kaldi_io takes no mode but "wb".
            with os.fdopen(
                os.open(folder / f"feats.{block_of[key]}", os.O_WRONLY | os.O_APPEND), "wb"
            ) as file:
                write_matrices(file, [(key, matrix)])
        return cls(folder, range(count), frames, threads)

    def each(self, commands: Callable[[int], list[Command]]) -> None:
        """Run a pipeline on every block."""
        list(ordered_map(lambda block: run(*commands(block)), self.blocks, self.threads))

    def features(self, block: int) -> str:
        return f"ark:{self.folder}/feats.{block}"

    def compiler(self, state: Path, block: int, graphs: str) -> Command:
        files = [state / "tree", state / "model", self.folder.parent / "L.fst"]
        return ["compile-train-graphs", *files, f"ark:{self.folder}/text.{block}", graphs]

    def aligner(self, state: Path, block: int, graphs: str, new: Path) -> Command:
        files = [state / "model", graphs, self.features(block), f"ark:{new}/ali.{block}"]
        return ["gmm-align-compiled", *SCALES, "--beam=10", "--retry-beam=40", *files]

    def estimate(self, model: Path, new: Path, *options: str) -> None:
        """Re-estimate `model` from the alignments in `new`, into `new`."""
        sums = {block: new / f"acc.{block}" for block in self.blocks}
        self.each(lambda n: [["gmm-acc-stats-ali", model, self.features(n), f"ark:{new}/ali.{n}", sums[n]]])
        update = ["gmm-est", "--power=0.25", f"--write-occs={new}/occs", *options, model, "-", new / "model"]
        run(["gmm-sum-accs", "-", *sums.values()], update)

    def train(self, start: Callable[[Path], None], schedule: Schedule, first: int, last: int) -> Path:
        """`start` leaves a model, tree and alignments. Grow that from `first` to `last` Gaussians."""

        def begin(new: Path) -> None:
            start(new)
            self.each(lambda n: [self.compiler(new, n, f"ark:{new}/graphs.{n}")])

        def advance(number: int, old: Path, new: Path) -> None:
            log.info("Pass %d of %d", number, schedule.passes)
            for kept in [old / "tree", *old.glob("graphs.*")]:
                link(kept, new / kept.name)
            hasty = number <= schedule.hasty and len(self.blocks) > 1 and self.frames >= HASTY_FRAMES * last
            used = replace(self, blocks=self.blocks[number % 2 :: 2]) if hasty else self
            if number in schedule.realign:
                used.each(lambda n: [self.aligner(old, n, f"ark:{old}/graphs.{n}", new)])
            for kept in old.glob("ali.*"):
                if not (new / kept.name).exists():
                    link(kept, new / kept.name)
            size = first + (last - first) * number // schedule.last_split
            used.estimate(old / "model", new, f"--mix-up={size if number <= schedule.last_split else 0}")

        return run_passes(self.folder / "passes", schedule.passes, begin, advance)
