import re
import shutil
from collections import Counter

import numpy as np
import pytest

from accent.acoustic.counts import load_counts
from accent.corpus.audio import read_speech
from accent.corpus.table import Speech
from accent.corpus.text import normalise
from accent.errors import AccentError
from accent.files import read_json
from accent.identification.scores import load_scores
from accent.recognition.conditions import Conditions, subjects_of
from accent.recognition.gmm.model import load
from accent.recognition.outcomes import load_outcomes
from accent.recognition.planning import reference_accent
from accent.scoring.wer import count, line_up
from accent.tsv import read_tsv
from accent.workflow.steps.selection import fit_best, gather


def results(recognised, name):
    return read_tsv(recognised.folder / "results" / f"{name}.tsv")


def test_every_condition_scores_the_same_words_and_adaptation_helps(recognised):
    overall = {row["condition"]: row for row in results(recognised, "wer") if row["accent"] == "all"}
    names = [re.sub(r"-\d+", "-n", name) for name in overall]
    assert names == ["B0", "B1", "B2", "S0", "S0-n", "A0", "BS", "pooled", "mixed", "best", "native"]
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


def test_a_speaker_identified_rightly_is_not_decoded_again(recognised):
    outcomes = load_outcomes(recognised.work.glob("asr/corpus/*/*.json"))
    chosen = {(one.condition, *one.hypotheses): one for one in outcomes}
    new = 0
    for (_, key), identified in ((pair, one) for pair, one in chosen.items() if pair[0] == "A0"):
        same = [chosen[name, key] for name in ("B1", "B2") if chosen[name, key].accent == identified.accent]
        assert all(one.hypotheses == identified.hypotheses for one in same)
        new += not same
    logs = "".join(path.read_text() for path in recognised.folder.glob("logs/decode_identified/*"))
    assert logs.count("Log-like per frame for utterance") <= new < 17


@pytest.mark.parametrize("leave_one_out", [False, True])
def test_no_model_has_heard_its_test_speaker(recognised, leave_one_out):
    table, counts = recognised.table, load_counts(recognised.work.glob("asr/corpus/*/counts.npz"))
    conditions = Conditions(recognised.baseline, table, counts, 500, leave_one_out)
    fold = dict(zip(table["speaker_key"], map(str, table["fold"]), strict=True))
    for subject in subjects_of(table):
        heard = conditions.pool(subject).pooled("").weights.keys()
        others = {key for key in counts if key != subject.speaker.key}
        assert heard == (others if leave_one_out else {key for key in others if fold[key] != subject.fold})
    frames = Counter()
    for key, speaker in zip(table["key"][table["adapt"]], table["speaker_key"][table["adapt"]], strict=True):
        frames[speaker] += len(recognised.alignments.get(key, ()))
    assert {key: own.frames for key, own in counts.items()} == pytest.approx(dict(+frames))


def test_a_folds_language_model_and_best_system_know_nothing_of_its_speakers(recognised, tmp_path):
    table, work = recognised.table, recognised.work
    general = (work / "asr/baseline/bigram.arpa").read_text()
    known = set(re.findall(r"\t(\S+ \S+)", general))
    for key in table["key"][(table["fold"] == 1) & table["adapt"]]:
        words = ["<s>", *recognised.transcripts[key], "</s>"]
        known.update(" ".join(words[place : place + 2]) for place in range(len(words) - 1))
    assert {" ".join(pair) for pair in read_json(work / "asr/0/bigrams.json")} == known

    counts, accents = list(work.glob("asr/corpus/*/counts.npz")), sorted(set(table["accent"]))
    fit_best(table.where(table["fold"] == 1), "0", work / "asr/baseline", counts, accents, tmp_path)
    assert (tmp_path / "any.npy").read_bytes() == (work / "asr/0/best/any.npy").read_bytes()


def test_a_saved_recogniser_says_what_cross_validation_scored(recognised, tmp_path):
    asr, folder = recognised.work / "asr", tmp_path / "ark:a | b, $c"
    gather(
        asr / "baseline", asr / "0/graph", asr / "0/best", read_json(asr / "all/model/search.json"), folder
    )
    outcomes = load_outcomes(asr.glob("corpus/*/best.json"))
    scored = {key: " ".join(words) for one in outcomes for key, words in one.hypotheses.items()}
    fused = load_scores(recognised.work / "fusion/0/scores.npz")[0]
    rows = np.flatnonzero(fused.is_test)[:4]
    speech = [
        read_speech(recognised.folder / f"{name}.wav", 8000)
        for name in recognised.table.find(fused.keys[rows])["id"]
    ]
    texts = load(folder).transcribe(speech, np.exp(fused.scores[rows]), threads=2)
    assert texts == [scored[key] for key in fused.keys[rows]]


def test_a_long_recording_is_transcribed_to_its_end(recognised, tmp_path):
    rows = recognised.table.where(np.flatnonzero(recognised.table["accent"] == "received")[:2])
    samples = [read_speech(recognised.folder / f"{name}.wav", 8000).samples for name in rows["id"]]
    repeats = 1 + 90 * 8000 // sum(map(len, samples))
    recogniser = load(shutil.copytree(recognised.work / "asr/all/model", tmp_path / "moved"))
    speech = [Speech(np.concatenate(samples * times), 8000) for times in (1, repeats)]
    short, long = (text.split() for text in recogniser.transcribe(speech, np.full((2, 3), 1 / 3)))
    assert count(line_up(short * repeats, long))[0] > 0.7 * repeats * len(short) > 0


def test_an_unknown_reference_accent_is_refused():
    with pytest.raises(AccentError, match=r'no accent "sse"\. It has a, b'):
        reference_accent("sse", ["a", "b"])
