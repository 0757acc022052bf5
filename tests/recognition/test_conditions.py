import re
import shutil
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from support import read_speech

from accent.acoustic.counts import StoredCounts, save_counts
from accent.acoustic.lm import bigrams
from accent.corpus.selection import reference_accent
from accent.corpus.table import Speech
from accent.corpus.text import normalise
from accent.errors import AccentError
from accent.files import read_json
from accent.identification.scores import load_scores
from accent.recognition.conditions import Protocol
from accent.recognition.gmm.best import Best
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.fitting import fit_best
from accent.recognition.gmm.model import GmmTranscriber
from accent.recognition.gmm.speakers import SpeakerModels
from accent.recognition.gmm.states import StateScorer
from accent.recognition.outcomes import load_outcomes
from accent.recognition.pools import Pool, speakers_of
from accent.recognition.session import Session
from accent.recognition.trials import Trials, subjects_of
from accent.recognition.voices import Voices
from accent.scoring.wer import count, line_up
from accent.tsv import read_tsv


def outcomes(recognised):
    """By condition and the key of the speaker's one test row."""
    found = load_outcomes(recognised.work.glob("recognition/kaldi/[01]/000/*.json"))
    return {(one.condition, *one.texts): one for one in found}


def results(recognised, name):
    return read_tsv(recognised.folder / "results" / f"{name}.tsv")


def test_every_condition_scores_the_same_words_and_adaptation_helps(recognised):
    overall = {row["condition"]: row for row in results(recognised, "wer") if row["accent"] == "all"}
    names = [re.sub(r"-\d+", "-n", name) for name in overall]
    assert names == [
        "B0",
        "B1",
        "B2",
        "S0",
        "S0-n",
        "A0",
        "A1",
        "BS",
        "AS",
        "nearest",
        "pooled",
        "mixed",
        "best",
        "native",
    ]
    words = sum(len(normalise(text)) for text in recognised.table["text"][recognised.table["test"]])
    assert {int(row["words"]) for name, row in overall.items() if name != "native"} == {words}
    wer = {name: float(row["wer"]) for name, row in overall.items()}
    assert wer["B2"] < wer["B0"] and wer["best"] < wer["B0"]
    tests = {(row["condition"], row["against"]): row for row in results(recognised, "wer_tests")}
    assert float(tests["B2", "mixed"]["difference"]) == pytest.approx(wer["B2"] - wer["mixed"], abs=0.02)
    seconds = {row["condition"]: float(row["others_seconds"]) for row in results(recognised, "conditions")}
    assert seconds["mixed"] == seconds["B2"] < seconds["pooled"]


def test_trouble_is_reported_and_the_run_goes_on(recognised):
    problems = {
        row["id"]: row["problem"] for row in results(recognised, "asr_problems") if row["dataset"] == "corpus"
    }
    assert problems == {"american 1 (A)": "no transcript", "american 2 (B)": "will not align"}
    backoffs = [list(row.values()) for row in results(recognised, "backoffs")]
    assert ["B2", "0", "scottish", "f", "1", "the accent, both genders"] in backoffs
    overlap = {row["source"]: row for row in results(recognised, "text_overlap")}
    assert float(overlap["lm"]["utterances"]) == float(overlap["adaptation"]["utterances"]) == 0
    assert 0 < float(overlap["adaptation"]["words"]) <= float(overlap["lm"]["words"])


def test_the_transcripts_hold_what_was_counted(recognised):
    folder = recognised.folder / "results/transcripts"
    said, heard = (
        [line.split() for line in (folder / f"{stem}.txt").read_text().splitlines()]
        for stem in ("reference", "B0")
    )
    errors = sum(count(line_up(one[1:], other[1:]))[1:].sum() for one, other in zip(said, heard, strict=True))
    assert errors == int(results(recognised, "wer")[0]["errors"])
    timed = [line.split() for line in (folder / "forced.ctm").read_text().splitlines()]
    assert [word for name, *_, word in timed if name == said[0][0]] == said[0][1:]


@pytest.mark.parametrize(("condition", "family"), [("A0", "ivector"), ("A1", "phonotactic")])
def test_a_speaker_gets_the_model_of_the_accent_that_the_family_names(recognised, condition, family):
    named = {
        row["id"]: row["predicted"] for row in results(recognised, "predictions") if row["system"] == family
    }
    found, ids = outcomes(recognised), dict(zip(recognised.table["key"], recognised.table["id"], strict=True))
    own = {key: one for (name, key), one in found.items() if name == condition}
    assert len(own) == 17 and all(one.accent == named[ids[key]] for key, one in own.items())
    right = [key for key, one in own.items() if one.accent == found["B2", key].accent]
    assert all(own[key].texts == found["B2", key].texts for key in right)
    assert any(own[key].texts != found["B0", key].texts for key in right)


def test_as_is_speaker_adaptation_on_top_of_a1(recognised):
    found = outcomes(recognised)
    keys = [key for name, key in found if name == "AS"]
    assert all(found["AS", key].accent == found["A1", key].accent for key in keys)
    right = [key for key in keys if found["A1", key].accent == found["B2", key].accent]
    assert all(found["AS", key].texts == found["BS", key].texts for key in right)
    unadapted = [key for key in keys if "no speaker adaptation" in found["AS", key].backoff]
    assert 0 < len(unadapted) < len(keys) / 2
    assert all(found["AS", key].texts == found["A1", key].texts for key in unadapted)
    # A few seconds of speech seldom change a word, but they do move the states' bounds.
    (session := Session(None)).load(recognised.work / "recognition/kaldi/0/000/decodings.npz")
    moved = [
        not np.array_equal(result.path, session.decoded[name.rpartition(" ")[0], key].path)
        for (name, key), result in session.decoded.items()
        if " " in name
    ]
    assert np.mean(moved) > 0.5


def test_a_conditions_words_are_those_of_its_models_own_search(recognised):
    """Another model's lattice would hold a weak model up, and a strong one back."""
    table, counts = recognised.table, list(recognised.work.glob("asr/corpus/*/counts.npz"))
    models, found = SpeakerModels(recognised.baseline, counts, 500, None), outcomes(recognised)
    speakers = speakers_of(table.where((table["fold"] == 1) & table["adapt"]))
    pool = Pool(speakers, models.seconds, models.least_seconds)
    decoder = Decoder(recognised.work / "asr/0/graph", recognised.baseline, Search(17, 8, 300, True))
    tested = table.where((table["fold"] == 0) & table["test"] & (table["gender"] == "m"))
    keys = tested["key"][tested["accent"] == "scottish"].tolist()
    for condition, accent in (("B1", "received"), ("B2", "scottish")):
        scorer = StateScorer(models(pool.of_accent(accent, "m").weights))
        searched = decoder.decode(([scorer], decoder.thin(recognised.features[key])) for key in keys)
        assert [found[condition, key].texts[key] for key in keys] == [it.text for it in searched] != []


def test_nearest_is_adapted_to_the_training_speakers_who_lie_closest(recognised):
    table = recognised.table
    speakers, owner = np.unique(table["speaker_key"], return_inverse=True)
    angles = np.random.default_rng(0).permutation(len(speakers)) * 2 * np.pi / len(speakers)
    vectors = np.c_[np.cos(angles), np.sin(angles)][owner]
    training = np.unique(owner[table["fold"] == 1])
    vectors[(table["fold"] == 0) & ~table["test"]] *= -9  # rows that are not tested must not count
    engine = SimpleNamespace(
        seconds=dict.fromkeys(speakers.tolist(), 1.0), least_seconds=0.5, adapt=set, decode=lambda _: []
    )
    protocol = Protocol(None, ["ivector"], [], False, 0)
    nearest = [one for one in protocol.conditions(False) if one.name == "nearest"]
    trials = Trials(engine, table, "0", protocol, Voices(table, vectors, "0"))
    points = np.c_[np.cos(angles), np.sin(angles)]
    points -= points[training].mean(axis=0)
    for trial in trials.plan(nearest, subjects_of(table, "0"), {"ivector": {}}):
        apart = cdist(points[speakers == trial.subject.speaker.key], points[training], "cosine")[0]
        assert trial.recipe.build() == set(speakers[training[apart.argsort()[:3]]])


@pytest.mark.parametrize("leave_one_out", [False, True])
def test_no_model_has_heard_its_test_speaker_and_bests_rival_has_its_speakers(recognised, leave_one_out):
    table, counts = recognised.table, StoredCounts(recognised.work.glob("asr/corpus/*/counts.npz"))
    # An engine whose model is the set of speakers who adapted it.
    engine = SimpleNamespace(
        seconds=dict.fromkeys(counts, 1.0), least_seconds=0.5, adapt=set, decode=lambda _: []
    )
    protocol = Protocol(None, [], [], leave_one_out, 0)
    conditions = {one.name: one for one in protocol.conditions(adapts_to_speaker=False)}
    (control,) = conditions["best"].controls
    folds = dict(zip(table["speaker_key"], map(str, table["fold"]), strict=True))
    for fold in "01":
        trials = Trials(engine, table, fold, protocol)
        for subject in subjects_of(table, fold):
            anyone = subject._replace(speaker=subject.speaker._replace(gender=""))
            pooled, rival = trials.plan([conditions["pooled"], conditions[control]], [anyone], {})
            training = {key for key in counts if folds[key] != fold}
            assert pooled.recipe.build() == (
                counts.keys() - {subject.speaker.key} if leave_one_out else training
            )
            assert rival.recipe.build() == training
    frames = Counter()
    for key, speaker in zip(table["key"][table["adapt"]], table["speaker_key"][table["adapt"]], strict=True):
        frames[speaker] += len(recognised.alignments.get(key, ()))
    assert {key: own.frames for key, own in counts.items()} == pytest.approx(dict(+frames))


def test_a_folds_language_model_and_best_system_know_nothing_of_its_speakers(recognised, tmp_path):
    table, work = recognised.table, recognised.work
    known = {
        " ".join(pair)
        for text in read_json(work / "asr/baseline/texts.json")
        for pair in bigrams(normalise(text))
    }
    for key in table["key"][(table["fold"] == 1) & table["adapt"]]:
        words = ["<s>", *recognised.transcripts[key], "</s>"]
        known.update(" ".join(words[place : place + 2]) for place in range(len(words) - 1))
    listed = {" ".join(pair) for pair in read_json(work / "asr/0/bigrams.json")}
    assert listed <= known and len(listed) > 0.9 * len(known)  # less those of a repeated sentence

    speakers = speakers_of(table.where((table["fold"] == 1) & table["adapt"]))
    counts = StoredCounts(work.glob("asr/corpus/*/counts.npz"))
    own = {speaker.key: counts[speaker.key] for speaker in speakers if speaker.key in counts}
    save_counts(tmp_path / "own.npz", own)
    alone = fit_best(
        recognised.baseline, speakers, StoredCounts([tmp_path / "own.npz"]), sorted(set(table["accent"]))
    )
    saved = Best.load(work / "recognition/kaldi/0/model/best", recognised.baseline)
    assert saved.models["any"].gaussians.means == pytest.approx(alone.models["any"].gaussians.means, abs=1e-4)
    assert saved.moves["any"] == pytest.approx(alone.moves["any"], abs=1e-3) and saved.moves["any"].any()


def test_the_models_that_a_fold_shares_are_those_that_a_job_would_make(recognised):
    table, counts = recognised.table, list(recognised.work.glob("asr/corpus/*/counts.npz"))
    ready, fresh = (
        SpeakerModels(recognised.baseline, counts, 500, path)
        for path in (recognised.work / "asr/0/models.npz", None)
    )
    pool = Pool(
        speakers_of(table.where((table["fold"] == 1) & table["adapt"])), ready.seconds, ready.least_seconds
    )
    for choice in (pool.pooled("f"), pool.of_accent("scottish", "m"), pool.mixed("american", "m")):
        assert np.array_equal(*(it(choice.weights).gaussians.means for it in (ready, fresh)))
    assert ready.counts.read.cache_info().misses == 0 < fresh.counts.read.cache_info().misses


def test_a_speaker_who_is_taken_out_of_a_sum_leaves_no_trace(recognised, monkeypatch):
    monkeypatch.setattr("accent.recognition.gmm.speakers.NEIGHBOURS", 2)
    counts = list(recognised.work.glob("asr/corpus/*/counts.npz"))
    running, fresh = (SpeakerModels(recognised.baseline, counts, 500, None) for _ in range(2))
    first, second, *rest = sorted(running.counts)
    running(dict.fromkeys([first, *rest], 0.7))
    reads = running.counts.read.cache_info()
    one, other = (it._sum(dict.fromkeys([second, *rest], 0.7)) for it in (running, fresh))
    assert np.array_equal(one.gaussians, other.gaussians) and np.allclose(one.sums, other.sums, 1e-6, 1e-9)
    assert sum(running.counts.read.cache_info()[:2]) - sum(reads[:2]) == 2


def test_a_saved_recogniser_says_of_one_file_what_cross_validation_scored(recognised, tmp_path):
    moved = shutil.copytree(recognised.work / "recognition/kaldi/0/model", tmp_path / "ark:a | b, $c")
    fused, found = load_scores(recognised.work / "fusion/0/scores.npz")[0], outcomes(recognised)
    for row in np.flatnonzero(fused.is_test)[:3]:
        key = fused.keys[row]
        speech = read_speech(recognised.folder / f"{recognised.table.find([key])['id'][0]}.wav", 8000)
        assert GmmTranscriber(moved).transcribe([speech], np.exp(fused.scores[[row]])) == [
            found["best", key].texts[key]
        ]


def test_a_long_recording_is_transcribed_to_its_end(recognised, tmp_path):
    rows = recognised.table.where(np.flatnonzero(recognised.table["accent"] == "received")[:2])
    samples = [read_speech(recognised.folder / f"{name}.wav", 8000).samples for name in rows["id"]]
    repeats = 1 + 90 * 8000 // sum(map(len, samples))
    recogniser = GmmTranscriber(
        shutil.copytree(recognised.work / "recognition/kaldi/all/model", tmp_path / "moved")
    )
    speech = [Speech(np.concatenate(samples * times), 8000) for times in (1, repeats)]
    short, long = (text.split() for text in recogniser.transcribe(speech, np.full((2, 3), 1 / 3)))
    assert count(line_up(short * repeats, long))[0] > 0.7 * repeats * len(short) > 0


def test_an_unknown_reference_accent_is_refused():
    with pytest.raises(AccentError, match=r'no "sse"\. It has: a, b'):
        reference_accent("sse", ["a", "b"])
    assert reference_accent("newzealand", ["New Zealand"]) == "New Zealand"
