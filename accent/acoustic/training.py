"""Train the baseline with Kaldi: monophones from a flat start, then tree-tied triphones, twice."""

import functools
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import PHONE_SEQUENCES, PhoneSet, complete
from accent.acoustic.features import FrontEnd
from accent.acoustic.graphs import Pronunciations, write_lexicon
from accent.acoustic.lexicon import Dictionary, look_up
from accent.acoustic.size import model_size
from accent.acoustic.states import SPEECH_HMM, grow_tree, phone_set, topology
from accent.acoustic.viterbi import Schedule, Stage
from accent.errors import AccentError
from accent.files import link
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_halves, read_integers, stream, write_integers
from accent.kaldi.process import run

log = logging.getLogger(__name__)

FEATURES = 39
# Monophones and rough triphones only have to align the rest, so the shortest utterances will do.
MONOPHONE_FRAMES, ROUGH_FRAMES = 120_000, 250_000
LEAST_FRAMES = 3000


# A flat start settles only after many alignments, and the triphones cannot make up for one that has not.
MONOPHONES = Schedule(32, range(1, 32), 28, hasty=30)
SCANT_MONOPHONES = Schedule(30, (*range(1, 11), 12, 14, 16, 18, 20, 23, 26, 29), 24)
ROUGH_TRIPHONES = Schedule(10, range(3, 11), 8, hasty=9)
TRIPHONES = Schedule(18, (12,), 14, hasty=11)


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
