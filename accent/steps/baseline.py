"""The baseline recogniser: training it, or taking the user's own."""

from pathlib import Path

from accent.asr.baseline import BIGRAM, PHONE_SEQUENCES, complete
from accent.asr.features import FrontEnd
from accent.asr.lexicon import look_up, read_dictionaries
from accent.asr.lm import estimate_bigram
from accent.asr.own_model import take
from accent.asr.text import transcripts_of
from accent.asr.training import phone_set, train
from accent.corpus.table import Table
from accent.files import link
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_integers, stream, write_integers


def train_baseline(
    table: Table,
    features: list[Path],
    dictionaries: list[Path],
    voice: str | None,
    rate: int,
    states: int | None,
    gaussians_per_state: int | None,
    baseline: Path,
    scratch: Path,
    threads: int,
) -> None:
    transcripts = transcripts_of(table)
    words = {word for transcript in transcripts.values() for word in transcript}
    dictionary = read_dictionaries(dictionaries)
    found = look_up(words, dictionary, voice)
    phones = phone_set(found, words)
    lexicon = {word: [(phones.garbage,)] for word in words} | phones.spell(found)
    trained = train(scratch, features, transcripts, lexicon, phones, (states, gaussians_per_state), threads)

    for name, final in (("model", "final.mdl"), ("occs", "final.occs"), ("tree", "tree")):
        link(trained / name, baseline / final)
    complete(baseline, FrontEnd(rate), phones, dictionary | found, voice)
    (baseline / BIGRAM).write_text(estimate_bigram(transcripts.values()).arpa(str), encoding="utf-8")
    transitions = AcousticModel.load(baseline / "final.mdl").transitions
    said = {key: transitions.phones(ids) for key, ids in stream(trained.glob("ali.*"), read_integers)}
    with (baseline / PHONE_SEQUENCES).open("wb") as file:
        write_integers(file, ((key, said[key].astype("int32")) for key in sorted(said)))


def take_baseline(
    source: Path, dictionaries: list[Path], voice: str | None, rate: int, baseline: Path
) -> None:
    take(source, baseline, read_dictionaries(dictionaries), voice, rate)
