"""The saved model, through the command and from Python."""

import csv
import dataclasses
import io
import json
import re
import shutil

import numpy as np
import pytest
import soundfile
import soxr
from support import accent, on_terminal, tune

from accent.corpus.text import normalise
from accent.errors import AccentError
from accent.model import Model, hearing
from accent.scoring.wer import count, line_up
from accent.tsv import read_tsv, write_tsv


@pytest.fixture(scope="module")
def moved(finished, tmp_path_factory):
    return shutil.copytree(finished / "results/model", tmp_path_factory.mktemp("moved") / "my |model, {1} 音")


@pytest.fixture(scope="module")
def model(moved):
    return Model(moved)


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))


def test_a_folder_is_predicted_and_no_answer_depends_on_another_file(moved, model, corpus):
    truth = {str(corpus / row["path"]): row["accent"] for row in read_tsv(corpus / "manifest.tsv")}
    rows = table(accent("predict", moved, corpus))
    assert [row["path"] for row in rows] == sorted(truth)
    assert np.mean([row["accent"] == truth[row["path"]] for row in rows]) > 0.7
    [alone] = model.predict(rows[5]["path"])
    assert sum(alone.probabilities.values()) == pytest.approx(1)
    assert alone.probabilities == pytest.approx(
        {a: float(rows[5][f"p({a})"]) for a in model.accents}, abs=2e-4
    )


def test_a_transcript_is_used_when_it_aligns(moved, model, corpus):
    first, second = read_tsv(corpus / "manifest.tsv")[:2]
    write_tsv(
        corpus / "said.tsv",
        ["File", "Transcript"],
        [[first["path"], first["text"]], [second["path"], "word " * 900]],
    )
    files = [corpus / first["path"], corpus / second["path"]]
    done = accent("predict", moved, *files, "--transcripts", corpus / "said.tsv", "--json")
    (used, unused), plain = json.loads(done.stdout), model.predict(*files)
    assert used["accent"] == first["accent"] and not used["note"]
    [helped] = model.predict(files[0], transcripts={files[0]: first["text"]})
    assert helped.probabilities == pytest.approx(used["probabilities"], abs=2e-4)
    assert helped.probabilities != pytest.approx(plain[0].probabilities, rel=0.01)
    assert "would not align" in unused["note"]
    assert unused["probabilities"] == pytest.approx(plain[1].probabilities, abs=2e-4)


def test_what_is_not_speech_gets_no_answer(moved, corpus, tmp_path_factory):
    folder, speech = tmp_path_factory.mktemp("odd"), soundfile.read(corpus / "scottish0.wav")[0]
    noise = np.random.default_rng(0).normal(size=80000)
    sounds = {
        "zeros": np.zeros(80000),
        "hiss": noise / 20,
        "rumble": np.cumsum(noise) / 1000,
        "hum": np.sin(np.arange(80000) / 25) / 3,
        "hiss-with-gap": np.concatenate([noise, 0 * noise, noise]) / 20,
        "tune": tune(10),
        "knocks": noise * np.exp(-(np.arange(80000) % 3200) / 200) / 5,
        "word": np.concatenate([noise / 3000, speech[2000:6000], noise / 3000]),
    }
    for name, samples in sounds.items():
        soundfile.write(folder / f"{name}.wav", samples, 8000)
    rows = table(accent("predict", moved, folder))
    assert [(row["accent"], row["probability"], bool(row["note"])) for row in rows] == [
        ("no answer", "", True)
    ] * 8


def test_a_second_of_speech_is_answered_and_a_speakers_files_can_be_pooled(
    moved, model, corpus, tmp_path_factory
):
    folder, speech = tmp_path_factory.mktemp("one speaker"), soundfile.read(corpus / "scottish0.wav")[0]
    for number, piece in enumerate(np.array_split(speech, 10)):
        soundfile.write(folder / f"{number}.wav", piece, 8000)
    soundfile.write(folder / "tune.wav", tune(3), 8000)
    soundfile.write(corpus / "second.wav", speech[:9000], 8000)
    second, whole = model.predict(corpus / "second.wav", corpus / "scottish0.wav")
    assert second.probabilities and max(second.probabilities.values()) < whole.probability
    [row] = table(accent("predict", moved, folder, "--pool", "--text", "word"))
    assert (row["path"], row["accent"]) == (str(folder), "scottish") and "tune.wav was left out" in row[
        "note"
    ]
    assert list(row)[-1] == "familiarity" and 0 < float(row["familiarity"]) <= 1


def test_unfamiliar_speech_gets_no_answer_but_keeps_its_probabilities(moved, corpus):
    strict = Model(moved)
    strict.identifier.familiarity = dataclasses.replace(strict.identifier.familiarity, threshold=1.1)
    [answer] = strict.predict(corpus / "scottish0.wav")
    assert answer.accent is None and "unlike the accents" in answer.note and len(answer.probabilities) == 3


def test_a_terminal_gets_a_short_table_with_the_runner_up(moved, corpus):
    shutil.copy(corpus / "scottish0.wav", corpus / "[bold]a\x1b.wav")
    shown = on_terminal("predict", moved, "[bold]a\x1b.wav", cwd=corpus)
    assert (
        re.search(r"\[bold\]a\?\.wav +scottish \d+% +(american|received) \d+%", shown)
        and "runner-up" in shown
    )


def test_an_unreadable_file_is_named_and_the_rest_are_answered(moved, corpus):
    done = accent("predict", moved, corpus / "manifest.tsv", corpus / "scottish0.wav", check=False)
    assert done.returncode == 1 and "manifest.tsv: the file is not WAV" in done.stderr
    assert [row["accent"] for row in table(done)] == ["no answer", "scottish"]


def test_a_long_recording_at_another_rate(model, corpus):
    speech = np.concatenate([soundfile.read(path)[0] for path in sorted(corpus.glob("american*.wav"))] * 2)
    assert len(speech) > 120 * 8000
    soundfile.write(corpus / "long.flac", soxr.resample(speech, 8000, 22050), 22050)
    assert model.predict(corpus / "long.flac")[0].accent == "american"


def test_a_recording_in_parts_gets_what_it_gets_whole(model, corpus, tmp_path, monkeypatch):
    speech = np.concatenate([soundfile.read(path)[0] for path in sorted(corpus.glob("american*.wav"))] * 2)
    monkeypatch.setattr(hearing, "PART_SECONDS", 80)
    assert len(speech) > 1.75 * hearing.PART_SECONDS * 8000
    soundfile.write(long := tmp_path / "long.wav", speech, 8000)
    (tmp_path / "cut.wav").write_bytes(long.read_bytes()[:-100_000])
    [parts], [(_, vectors)] = model.transcribe(long), model.embeddings([long])
    cut, after = model.predict(tmp_path / "cut.wav", corpus / "scottish0.wav")
    assert cut.failed and not cut.probabilities and after.accent == "scottish"
    assert model.predict(long, corpus / "american0.wav", pool=True)[0].accent == "american"
    monkeypatch.setattr(hearing, "PART_SECONDS", 10_000)
    [whole], [(_, expected)] = model.predict(long), model.embeddings([long])
    assert parts.accent == whole.accent and parts.probabilities == pytest.approx(
        whole.probabilities, abs=0.05
    )
    assert np.corrcoef(vectors["ivector"], expected["ivector"])[0, 1] > 0.9
    rows = [row for row in read_tsv(corpus / "manifest.tsv") if row["accent"] == "american"]
    said = [word for row in rows for word in normalise(row["text"])] * 2
    assert count(line_up(said, parts.text.split()))[0] > 0.6 * len(said)


def test_transcribe_prints_the_words(moved, model, corpus):
    rows = read_tsv(corpus / "manifest.tsv")[::8]
    heard = table(accent("transcribe", moved, *(corpus / row["path"] for row in rows)))
    assert list(heard[0])[:3] == ["path", "accent", "text"]
    said = [word for row in rows for word in normalise(row["text"])]
    assert count(line_up(said, " ".join(row["text"] for row in heard).split()))[1:].sum() < len(said) / 2
    assert model.transcribe(corpus / rows[1]["path"])[0].text == heard[1]["text"]


def test_the_folder_holds_no_pickle_and_no_path(finished, moved):
    for path in filter(lambda path: path.is_file(), moved.rglob("*")):
        assert str(finished.parent).encode() not in path.read_bytes()
        if path.suffix == ".npz":
            assert dict(np.load(path, allow_pickle=False))


def replace(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: (m / "fusion/fusion.json").unlink(), "fusion/fusion.json is missing"),
        (lambda m: replace(m / "fusion/fusion.json", b"1", b"2"), "fusion/fusion.json has changed"),
        (lambda m: replace(m / "model.json", b'"rate": 8000', b'"rate": 16000'), "model.json has changed"),
        (lambda m: (m / "model.json").write_text("{"), "model.json cannot be read"),
        (lambda m: replace(m / "model.json", b'"format": 2', b'"format": 3'), "newer .* Upgrade"),
        (lambda m: (m / "model.json").unlink(), "not a saved model"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(moved, tmp_path, damage, message):
    damage(shutil.copytree(moved, tmp_path / "model"))
    with pytest.raises(AccentError, match=message):
        Model(tmp_path / "model")
