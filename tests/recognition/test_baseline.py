import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import read_speech

from accent.acoustic import training, viterbi
from accent.acoustic.alignment import align, alignment_lexicon, segment
from accent.acoustic.baseline import Baseline, PhoneSet
from accent.acoustic.features import FrontEnd
from accent.acoustic.own_model import take
from accent.corpus.demo.voices import record
from accent.corpus.table import Speech
from accent.errors import AccentError
from accent.kaldi.objects import BINARY, encode
from accent.kaldi.process import run


@pytest.fixture
def recipe(recognised, plain):
    """The trained model, laid out as a Kaldi recipe leaves it, in text form."""
    folder = plain / "exp/tri|1"
    folder.mkdir(parents=True)
    (plain / "conf").mkdir()
    (plain / "conf/mfcc.conf").write_text("--use-energy=false  # as ever\r\n--sample-frequency=8000\r\n")
    (folder / "cmvn_opts").write_text("--norm-vars=true\n")
    (folder / "final.mdl").write_bytes(run(["gmm-copy", "--binary=false", "final.mdl", "-"]).stdout)
    shutil.copy("tree", folder)
    (folder / "phones.txt").write_text(Path("phones.txt").read_text().replace("<sil>", "SIL") + "#0 999\n")
    return folder


def first_speech(recognised):
    row = recognised.table.find(list(recognised.alignments)[:1])
    return row["key"][0], read_speech(recognised.folder / f"{row['id'][0]}.wav", 8000)


def test_a_recipes_model_aligns_raw_speech_as_the_workflow_did(recognised, recipe):
    take(recipe, Path("taken"), {}, "en-gb", 16000)
    taken, (key, speech) = Baseline(Path("taken")), first_speech(recognised)
    (frames,) = taken.features([speech])
    assert np.array_equal(frames, recognised.features[key])
    assert frames.shape[1] == 39 and frames[:, :13].mean(axis=0) == pytest.approx(0, abs=1e-3)
    transcripts = {key: recognised.transcripts[key]}
    found = align(taken, [(key, frames)], transcripts, alignment_lexicon(taken, transcripts.values()))
    assert np.array_equal(found[key], recognised.alignments[key])


def test_an_lda_model_gets_its_own_features(recognised, recipe):
    (recipe / "splice_opts").write_text("--left-context=1 --right-context=1\n")
    (recipe / "final.mat").write_bytes(BINARY + encode(2 * np.eye(39, dtype=np.float32)))
    take(recipe, Path("taken"), {}, "en-gb", 8000)
    key, speech = first_speech(recognised)
    statics = recognised.features[key][:, :13]
    spliced = np.c_[statics[:-2], statics[1:-1], statics[2:]]
    assert Baseline(Path("taken")).features([speech])[0][1:-1] == pytest.approx(2 * spliced, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("final.mdl", "</TransitionModel> <Nnet3>", "is a neural network"),
        ("final.alimdl", "", "fMLLR"),
        ("hmmdefs", "", "HTK"),
        ("mfcc.conf", "--num-ceps=20 --sample-frequency=8000", "takes 39 features, and its options give 60"),
        ("mfcc.conf", "--use-energy=false", "is for 16000 Hz audio"),
        ("cmvn_opts", "; ls", 'has ";"'),
        ("phones.txt", "<eps> 0\nSIL 1\n", "does not name phone 2"),
    ],
)
def test_other_models_are_refused_by_name(recipe, name, content, message):
    (recipe / name).write_text(content)
    with pytest.raises(AccentError, match=message):
        take(recipe, Path("taken"), {}, "en-gb", 8000)


def test_a_dictionary_in_other_phones_is_refused(recipe):
    with pytest.raises(AccentError, match=r"such as AH0.*asr\.lexicon\.path"):
        take(recipe, Path("taken"), {"a": [("AH0",)]}, None, 8000)


def test_a_word_that_the_dictionary_lacks_still_aligns(recognised, recipe):
    key, _ = first_speech(recognised)
    words = recognised.transcripts[key]
    entries = recognised.baseline.dictionary
    take(recipe, Path("taken"), {word: entries[word] for word in entries if word != words[1]}, None, 8000)
    taken = Baseline(Path("taken"))
    lexicon = alignment_lexicon(taken, [words])
    alignment = align(taken, [(key, recognised.features[key])], {key: words}, lexicon)[key]
    segments = segment(taken, alignment, words, lexicon)
    assert segments.phones[segments.words == 1].tolist() == [taken.phones.garbage]


# As a large corpus is trained: on subsets first, and by halves.
STAGED = {"MONOPHONE_FRAMES": 8000, "ROUGH_FRAMES": 10_000, "BLOCK_ROWS": 8, "HASTY_FRAMES": 0}
STAGED |= dict.fromkeys(("MONOPHONES", "ROUGH_TRIPHONES"), training.Schedule(4, (1, 2, 3, 4), 1, hasty=2))


@pytest.mark.parametrize(("constants", "stages"), [({}, {"mono", "tri"}), (STAGED, {"mono", "rough", "tri"})])
def test_interrupted_training_goes_on_to_the_same_model(recognised, plain, monkeypatch, constants, stages):
    for name, value in constants.items():
        monkeypatch.setattr(training if hasattr(training, name) else viterbi, name, value)
    monkeypatch.setattr(training, "SCANT_MONOPHONES", training.Schedule(2, (1,), 1))
    monkeypatch.setattr(training, "TRIPHONES", training.Schedule(3, (2,), 2))
    transcripts = {
        key: recognised.transcripts[key] for key in list(recognised.alignments)[: 24 if constants else 7]
    }
    lexicon = alignment_lexicon(recognised.baseline, transcripts.values())
    estimate, passes = training.Stage.estimate, []

    def trained(name, stop_at=None):
        def counted(*arguments):
            estimate(*arguments)
            passes.append(name)
            if passes.count(name) == stop_at:
                raise KeyboardInterrupt

        monkeypatch.setattr(training.Stage, "estimate", counted)
        Path(name).mkdir(exist_ok=True)
        arguments = (
            [Path("mfcc.ark")],
            recognised.baseline.front_end,
            transcripts,
            lexicon,
            recognised.baseline.phones,
            (200, 2),
            1 + (name == "whole"),
        )
        return (training.train(Path(name), *arguments) / "model").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        trained("broken", stop_at=5)
    assert trained("broken") == trained("whole")
    assert passes.count("broken") == passes.count("whole") + 1
    assert {path.parent.name for path in Path("whole").glob("*/passes")} == stages


def test_too_little_for_a_baseline_is_refused(recognised, plain):
    key = next(iter(recognised.alignments))
    with pytest.raises(AccentError, match="a recogniser needs at least 30 s"):
        training.train(
            plain,
            [Path("mfcc.ark")],
            recognised.baseline.front_end,
            {key: ["a"]},
            {},
            PhoneSet([], [], 1, 1),
            (None, None),
            1,
        )


def test_an_empty_shard_has_no_features():
    assert list(FrontEnd(8000).features([], 8000)) == []


def test_a_number_in_digits_aligns_as_the_words_that_are_said(recognised):
    baseline, text = recognised.baseline, "Five pears at four."
    speech = Speech(record("", json.dumps(["new", "m", "en", text]), 8000).speech(), 8000)
    features, found = [("a", baseline.features([speech])[0])], []
    for written in (text, "5 pears at 4"):
        said = {"a": baseline.words(written)}
        found.append(
            (said, align(baseline, features, said, alignment_lexicon(baseline, said.values()))["a"].tolist())
        )
    assert found[0] == found[1]
