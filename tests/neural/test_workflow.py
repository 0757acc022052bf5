"""Whisper from the config to subtitles, on an accent in which "think" sounds as "sing"."""

import itertools
import json
import shutil

import numpy as np
import pytest
import soundfile
from manual import follow
from support import accent, run_workflow

from accent.corpus import espeak
from accent.model import Model
from accent.model.folder import best_first
from accent.recognition.neural.model import WhisperTranscriber
from accent.recognition.subtitles import text_of
from accent.tsv import read_tsv, write_tsv

NOUNS = "house car book door water money people world room table window story city night music paper day road"
ACCENTS = {"shifted": ("en-us", "sing"), "plain": ("en-gb-x-rp", "think")}


@pytest.fixture(scope="module")
def run(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("neural")
    sentences = itertools.cycle(itertools.product(NOUNS.split(), ["We", "They", "I", "You"], ["of", "about"]))
    for name, speakers, each in (("train", range(6), 7), ("test", range(6, 8), 3)):
        rows = []
        for speaker, take, label in itertools.product(speakers, range(each), ACCENTS):
            (voice, verb), (noun, who, word) = ACCENTS[label], next(itertools.islice(sentences, 4, None))
            wave = espeak.synthesise(
                f"{who} {verb} {word} the {noun}.", voice, speed=150, pitch=30 + 5 * speaker
            )
            soundfile.write(folder / (path := f"{label}{speaker}-{take}.wav"), wave, espeak.RATE)
            rows.append([path, f"{label}{speaker}", label, f"{who} think {word} the {noun}".upper()])
        write_tsv(folder / f"{name}.tsv", ["path", "speaker", "accent", "text"], rows)
    shutil.copy(folder / "shifted6-0.wav", folder / "talk.mp3")
    smaller = {
        "inner_folds": 2,
        "systems": ["encoder"],
        "encoder": {"model": tiny},
        "asr": {"neural": {"model": tiny}},
    }
    return folder / "whisper", follow("transcribe.md", folder, smaller)


def test_every_condition_runs_and_learns_the_shift(run):
    folder, printed = run
    wer = {
        (row["condition"], row["accent"]): float(row["wer"]) for row in read_tsv(folder / "results/wer.tsv")
    }
    names = [f"neural/{name}" for name in ("B0", "B2", "A", "pooled", "mixed", "best")]
    assert [name for name, accent in wer if accent == "all"] == names
    for name in ("B2", "A", "best"):
        assert wer[f"neural/{name}", "shifted"] < wer["neural/B0", "shifted"] / 2
        assert wer[f"neural/{name}", "plain"] <= wer["neural/B0", "plain"]
    assert "pooled: step" in (folder / "logs/train_adapters/0-everyone.log").read_text()
    assert "] Adapting Whisper" in printed[0] and " think " in printed[1]


def test_the_saved_model_holds_one_network_and_writes_words_and_subtitles(run, tmp_path):
    folder, _ = run
    model = shutil.copytree(folder / "results/model", tmp_path / "moved")
    assert [path.parent.name for path in model.glob("*/network")] == ["encoder"]
    wave, rate = soundfile.read(folder.parent / "shifted6-0.wav")
    for name, samples in (
        ("a/late", np.append(np.zeros(2 * rate), wave)),
        ("b/late", np.random.default_rng(0).normal(0, 0.01, 3 * rate)),
    ):
        (tmp_path / "new" / name).parent.mkdir(parents=True)
        soundfile.write(tmp_path / f"new/{name}.wav", samples, rate)
    arguments = ["transcribe", model, tmp_path / "new", "--srt", tmp_path / "srt", "--json"]
    speech, noise = json.loads(accent(*arguments).stdout)
    said = next(
        row["text"] for row in read_tsv(folder.parent / "test.tsv") if row["path"] == "shifted6-0.wav"
    )
    assert (speech["accent"], speech["text"]) == ("shifted", f"{said.capitalize()}.")
    assert not noise["text"] and not (tmp_path / "srt/b/late.srt").read_text()
    number, times, words = (tmp_path / "srt/a/late.srt").read_text().strip().splitlines()
    assert (number, times[:8], words) == ("1", "00:00:02", speech["text"])
    assert "late.srt exists already" in accent(*arguments, check=False).stderr


def test_a_recording_far_longer_than_the_training_clips_is_heard_without_adapters(run, say):
    transcriber = WhisperTranscriber(run[0] / "results/model/neural")
    speech = [say("We sing of the house. " * times) for times in (1, 3)]
    plain = list(map(text_of, transcriber.whisper.transcribe(speech)))
    short, long = transcriber.transcribe(speech, np.array([[0.0, 1.0]] * 2))
    assert short != plain[0] and long == plain[1]


def test_speech_that_gets_no_accent_gets_its_words(run, tmp_path):
    folder, _ = run
    wave, rate = soundfile.read(folder.parent / "plain6-0.wav")
    soundfile.write(tmp_path / "narrow.wav", wave[::2], rate // 2)
    model = Model(folder / "results/model")
    (answer,) = model.transcribe(tmp_path / "narrow.wav", recogniser="neural")
    assert answer.accent is None and "the" in answer.text.split()
    with pytest.raises(Exception, match=r'no recogniser "kaldi"\. It has: neural'):
        model.transcribe(tmp_path / "narrow.wav", recogniser="kaldi")


def test_transcripts_that_are_not_english_need_their_language_named(tiny, say, tmp_path):
    rows = [[f"{n}.wav", n, "ab"[n % 2], f"il fait beau {n}"] for n in range(12)]
    for path, *_ in rows:
        soundfile.write(tmp_path / path, say(path).samples, 16000)
    write_tsv(tmp_path / "m.tsv", ["path", "speaker", "accent", "text"], rows)
    config = {"corpus": "m.tsv", "systems": ["encoder"], "asr": {"neural": None}}
    assert "may not be English" in run_workflow(tmp_path, config, "--dry-run", check=False).stderr
    run_workflow(tmp_path, config | {"scoring": {"language": "fr"}}, "--dry-run")


@pytest.mark.parametrize(
    ("rates", "first"),
    [({}, "neural"), ({"best": 9, "neural/best": 8}, "neural"), ({"best": 9, "neural/best": 10}, "kaldi")],
)
def test_the_better_recogniser_goes_first(rates, first):
    rows = [{"condition": name, "accent": "all", "wer": str(rate)} for name, rate in rates.items()]
    assert best_first(["kaldi", "neural"], rows)[0] == first
