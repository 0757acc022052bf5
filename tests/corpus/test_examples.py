"""The papers' configs, on synthetic trees shaped like ABI-1 and WSJCAM0, with small models."""

import itertools
import json
import random

import pytest
import soundfile
import yaml
from support import run_workflow

from accent.corpus.demo.sentences import sentence
from accent.corpus.demo.voices import record
from accent.paths import WORKFLOW
from accent.tsv import read_tsv


@pytest.fixture(scope="module")
def example(tmp_path_factory, put):
    home = tmp_path_factory.mktemp("home")

    def say(path, speaker, gender, voice, text):
        put(path.with_suffix(".txt"), text)
        samples = record("", json.dumps([speaker, gender, voice, text]), 8000).samples
        soundfile.write(path, samples, 8000, format="NIST" if path.suffix == ".sph" else "WAV")

    voices = {"gla": "en-gb-scotland", "sse": "en-gb-x-rp"}
    parts = ("SPA", "SPB", "SPC", "phrases", "sentences", "digits")
    for accent, gender, number, part in itertools.product(voices, "fm", "123", parts):
        speaker, text = accent + gender + number, sentence(random.Random(part), "accented")
        say(
            home / f"corpora/abi-1/{accent}/{gender}/{speaker}/{part}.wav",
            speaker,
            gender,
            voices[accent],
            text,
        )
    native, texts = home / "corpora/wsjcam0", {n: sentence(random.Random(n), "native") for n in range(60)}
    for n, text in texts.items():
        say(native / f"{n}.sph", str(n % 6), "fm"[n % 2], "en", text)
    for name, value in {"wav.scp": "{}.sph".format, "utt2spk": lambda n: n % 6, "text": texts.get}.items():
        put(native / "data/si_tr" / name, "".join(f"{n} {value(n)}\n" for n in texts))

    def read(name):
        config = yaml.safe_load((WORKFLOW / "examples" / name).read_text().replace("~/", f"{home}/"))
        return config | {"ivector": {"ubm_sizes": [8], "dims": [4], "engine": "batched"}, "inner_folds": 2}

    return read


def test_the_first_paper(tmp_path, example):
    run_workflow(tmp_path, example("abi-identification.yaml"), "identify")
    rows = [row for row in read_tsv(tmp_path / "results/predictions.tsv") if row["system"] == "ivector"]
    assert len(rows) == 36 and {row["id"][-7:] for row in rows} == {"SPA.wav", "SPB.wav", "SPC.wav"}


def test_the_second_paper(tmp_path, example):
    config = example("abi-recognition.yaml")
    config["asr"]["baseline"] |= {"states": 120, "gaussians_per_state": 2}
    run_workflow(tmp_path, config, "recognise")
    rows = [row for row in read_tsv(tmp_path / "results/wer.tsv") if row["accent"] == "all"]
    conditions = {row["condition"] for row in rows}
    assert {"B0", "B1", "B2", "S0", "BS"} <= conditions
    assert sum(name.startswith("S0-") for name in conditions) == 4
    assert {int(row["words"]) for row in rows} == {
        12 * len(sentence(random.Random("SPA"), "accented").split())
    }
