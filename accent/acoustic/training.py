"""Train the baseline with Kaldi: monophones from a flat start, then tree-tied triphones, twice."""

import functools
import logging
import math
import os
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from accent.acoustic.alignment import SCALES, write_transcripts
from accent.acoustic.baseline import PHONE_SEQUENCES, PhoneSet, complete
from accent.acoustic.features import FrontEnd
from accent.acoustic.graphs import Pronunciations, write_lexicon
from accent.acoustic.lexicon import Dictionary, look_up, unstressed
from accent.acoustic.passes import run_passes
from accent.acoustic.size import model_size
from accent.errors import AccentError
from accent.files import link
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import Entries, read_halves, read_integers, stream, write_integers, write_matrices
from accent.kaldi.process import Command, run
from accent.parallel import ordered_map

log = logging.getLogger(__name__)

FEATURES = 39
BLOCK_FRAMES, BLOCK_ROWS = 250_000, 100
HASTY_FRAMES = 140  # a Gaussian must have, for half of the speech to be enough
# Monophones and rough triphones only have to align the rest, so the shortest utterances will do.
MONOPHONE_FRAMES, ROUGH_FRAMES = 120_000, 250_000
LEAST_FRAMES = 3000
# For each state, the states that it may go to.
SPEECH_HMM = [[0, 1], [1, 2], [2, 3]]
SILENCE_HMM = [[0, 1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4], [1, 2, 3, 4], [4, 5]]


@dataclass(frozen=True)
class Schedule:
    passes: int
    realign: Sequence[int]
    last_split: int  # Gaussians are added evenly up to this pass
    hasty: int = 0  # so many first passes align and count only half of the blocks, the halves in turn


# A flat start settles only after many alignments, and the triphones cannot make up for one that has not.
MONOPHONES = Schedule(32, range(1, 32), 28, hasty=30)
SCANT_MONOPHONES = Schedule(30, (*range(1, 11), 12, 14, 16, 18, 20, 23, 26, 29), 24)
ROUGH_TRIPHONES = Schedule(10, range(3, 11), 8, hasty=9)
TRIPHONES = Schedule(18, (12,), 14, hasty=11)


def phone_set(dictionary: Dictionary, words: set[str]) -> PhoneSet:
    """Silence, a phone for words with no pronunciation if there are any, and those of the others."""
    if len(dictionary) < len(words) / 10:
        raise AccentError(
            f"The dictionary has only {len(dictionary)} of the baseline corpus's {len(words)} words. "
            "Name a fuller one in asr.lexicon.path, or none to have espeak-ng pronounce them."
        )
    silences = ["<sil>", "<noise>"] if len(dictionary) < len(words) else ["<sil>"]
    speech = {
        unstressed(phone) for variants in dictionary.values() for phones in variants for phone in phones
    }
    ids = list(range(1, len(silences) + 1))
    return PhoneSet(["<eps>", *silences, *sorted(speech - {""})], ids, pause=ids[0], garbage=ids[-1])


def topology(phones: PhoneSet) -> str:
    def entry(ids: Sequence[int], hmm: list[list[int]]) -> str:
        lines = [f"<TopologyEntry> <ForPhones> {' '.join(map(str, ids))} </ForPhones>"]
        for state, targets in enumerate(hmm):
            chances = [0.75, 0.25] if len(targets) == 2 else [1 / len(targets)] * len(targets)
            arcs = " ".join(
                f"<Transition> {to} {chance}" for to, chance in zip(targets, chances, strict=True)
            )
            lines.append(f"<State> {state} <PdfClass> {state} {arcs} </State>")
        return "\n".join([*lines, f"<State> {len(hmm)} </State> </TopologyEntry>"])

    speech = [phone for phone in range(1, len(phones.symbols)) if phone not in phones.silences]
    return f"<Topology>\n{entry(speech, SPEECH_HMM)}\n{entry(phones.silences, SILENCE_HMM)}\n</Topology>\n"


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
    ) -> "Stage":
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


def train_monophones(stage: Stage, phones: PhoneSet, schedule: Schedule) -> Path:
    def start(new: Path) -> None:
        (new / "topology").write_text(topology(phones))
        sample = f"--train-feats={stage.features(0)}"
        run(["gmm-init-mono", sample, new / "topology", FEATURES, new / "model", new / "tree"])
        stage.each(
            lambda n: [
                stage.compiler(new, n, "ark:-"),
                ["align-equal-compiled", "ark:-", stage.features(n), f"ark:{new}/ali.{n}"],
            ]
        )
        stage.estimate((new / "model").rename(new / "flat"), new, "--min-gaussian-occupancy=3")

    states = len(SPEECH_HMM) * len(phones.symbols)
    return stage.train(start, schedule, states, max(states, min(1000, stage.frames // 150)))


def train_triphones(
    stage: Stage, phones: PhoneSet, earlier: Path, schedule: Schedule, states: int, gaussians: int
) -> Path:
    """The tree grows from the alignments of the `earlier` model."""

    def start(new: Path) -> None:
        rough, model = new / "earlier", earlier / "model"
        rough.mkdir()
        stage.each(lambda n: [stage.compiler(earlier, n, "ark:-"), stage.aligner(earlier, n, "ark:-", rough)])
        silences = f"--ci-phones={':'.join(map(str, phones.silences))}"
        stage.each(
            lambda n: [
                ["acc-tree-stats", silences, model, stage.features(n), f"ark:{rough}/ali.{n}", rough / str(n)]
            ]
        )
        run(["sum-tree-stats", new / "sums", *(rough / str(block) for block in stage.blocks)])
        grow_tree(new, phones, states)
        run(["gmm-init-model", new / "tree", new / "sums", new / "topology", new / "model"])
        models = [model, new / "model", new / "tree"]
        stage.each(lambda n: [["convert-ali", *models, f"ark:{rough}/ali.{n}", f"ark:{new}/ali.{n}"]])

    return stage.train(start, schedule, states, gaussians)


def grow_tree(folder: Path, phones: PhoneSet, states: int) -> None:
    """Tie the states whose statistics are in `sums`, asking about clusters of phones that sound alike."""
    ids = range(1, len(phones.symbols))
    (folder / "topology").write_text(topology(phones))
    (folder / "sets").write_text("".join(f"{phone}\n" for phone in ids))
    (folder / "roots").write_text("".join(f"shared split {phone}\n" for phone in ids))
    clusters = run(["cluster-phones", folder / "sums", folder / "sets", "-"]).stdout
    clusters += f"{' '.join(map(str, phones.silences))}\n".encode()
    run(["compile-questions", folder / "topology", "-", folder / "questions"], feed=clusters)
    files = [folder / name for name in ("sums", "roots", "questions", "topology", "tree")]
    run(["build-tree", f"--max-leaves={states}", *files])


def train(
    scratch: Path,
    archives: Sequence[Path],
    front_end: FrontEnd,
    transcripts: Mapping[str, Sequence[str]],
    lexicon: Pronunciations,
    phones: PhoneSet,
    size: tuple[int | None, int | None],
    threads: int,
) -> Path:
    """Returns a folder with `model`, `tree`, `occs` and `ali.*`. A second call resumes the first."""
    lengths = {key: len(frames) for key, frames in stream(archives, read_halves)}
    features = functools.partial(front_end.stored, archives)
    shortest = sorted(transcripts, key=lambda key: (lengths[key], key))
    totals = np.cumsum([0, *(lengths[key] for key in shortest)])
    frames = int(totals[-1])
    states, gaussians = model_size(frames, *size)
    if frames < LEAST_FRAMES:
        raise AccentError(
            f"The baseline corpus has {frames // 100} s of transcribed speech, and a recogniser needs "
            f"at least {LEAST_FRAMES // 100} s. Give asr.baseline.corpus more rows with a text."
        )
    log.info("Training up to %d tied states and %d Gaussians on %d frames", states, gaussians, frames)
    write_lexicon(scratch / "L.fst", lexicon, phones.pause)

    def stage(name: str, most: int) -> Stage:
        subset = {key: transcripts[key] for key in shortest[: np.searchsorted(totals, most)]}
        return Stage.prepare(scratch / name, features, int(totals[len(subset)]), subset, lexicon, threads)

    schedule = MONOPHONES if frames > MONOPHONE_FRAMES else SCANT_MONOPHONES
    model = train_monophones(stage("mono", MONOPHONE_FRAMES), phones, schedule)
    if frames > ROUGH_FRAMES:
        rough = stage("rough", ROUGH_FRAMES)
        model = train_triphones(rough, phones, model, ROUGH_TRIPHONES, *model_size(rough.frames, None, None))
    return train_triphones(stage("tri", frames), phones, model, TRIPHONES, states, gaussians)


def make_baseline(
    folder: Path,
    scratch: Path,
    archives: Sequence[Path],
    transcripts: Mapping[str, Sequence[str]],
    dictionary: Dictionary,
    voice: str | None,
    language: str,
    front_end: FrontEnd,
    size: tuple[int | None, int | None],
    threads: int,
) -> None:
    words = {word for transcript in transcripts.values() for word in transcript}
    found = look_up(words, dictionary, voice)
    phones = phone_set(found, words)
    lexicon = {word: [(phones.garbage,)] for word in words} | phones.spell(found)
    trained = train(scratch, archives, front_end, transcripts, lexicon, phones, size, threads)
    for name, final in (("model", "final.mdl"), ("occs", "final.occs"), ("tree", "tree")):
        link(trained / name, folder / final)
    complete(folder, front_end, phones, dictionary | found, voice, language)
    transitions = AcousticModel.load(folder / "final.mdl").transitions
    said = {key: transitions.phones(ids) for key, ids in stream(trained.glob("ali.*"), read_integers)}
    with (folder / PHONE_SEQUENCES).open("wb") as file:
        write_integers(file, ((key, said[key].astype("int32")) for key in sorted(said)))
