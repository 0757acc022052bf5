"""One small run of the workflow, which the tests share."""

import json
import random
from types import SimpleNamespace

import pytest
import soundfile
from support import run_workflow

from accent.acoustic.baseline import Baseline
from accent.corpus.demo.sentences import sentence
from accent.corpus.demo.voices import record
from accent.corpus.table import Table
from accent.corpus.text import transcripts_of
from accent.kaldi.archives import read_integers, stream, write_matrices
from accent.tsv import write_tsv

VOICES = {"received": "en-gb-x-rp", "scottish": "en-gb-scotland", "american": "en-us"}
CONFIG = {
    "corpus": {"path": "manifest.tsv"},
    "parts": {"test": ["A"], "adapt": ["B"], "speaker": [["B"]]},
    "systems": ["ivector", "phonotactic"],
    "inner_folds": 2,
    "ivector": {"engine": "batched", "ubm_sizes": [16], "dims": [8]},
    "asr": {
        "baseline": {
            "corpus": {"loader": "demo", "native": True, "speakers": 8, "sentences": 2},
            "test_corpus": {"loader": "demo", "native": "test", "speakers": 1, "sentences": 1},
        },
        "lexicon": {"voice": "en-gb"},
        "reference_accent": "Received",
        "adaptation": {"min_frames": 500},
        "decoding": {"max_active": 300},
    },
}


def write_corpus(folder):
    """Six speakers an accent. One is a woman; one row has no transcript, and one far too many words."""
    rows = []
    for accent, voice in VOICES.items():
        for number in range(6):
            speaker = f"{accent} {number}"
            gender = "f" if speaker == "scottish 0" else "m"
            for part in "AB":
                name, chance = f"{speaker} ({part})", random.Random(speaker + part)
                text = " ".join(sentence(chance, "accented") for _ in range(2))
                recording = record("", json.dumps([speaker, gender, voice, text]), 8000)
                soundfile.write(folder / f"{name}.wav", recording.speech(), 8000)
                text = {"american 1 (A)": "...", "american 2 (B)": "777777 " * 20}.get(name, text)
                rows.append([name, f"{name}.wav", speaker, accent, gender, number % 2, part, text])
    write_tsv(
        folder / "manifest.tsv", ["id", "path", "speaker", "accent", "gender", "fold", "part", "text"], rows
    )


@pytest.fixture(scope="session")
def recognised(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recognition") / "a b|c,{d}"
    folder.mkdir()
    write_corpus(folder)
    run_workflow(folder, CONFIG, "recognise", "results/accuracy.tsv", "work/recognition/kaldi/all/model")
    work = folder / "work"
    table, baseline = Table.load(work / "data/corpus/utterances.json"), Baseline(work / "asr/baseline")
    return SimpleNamespace(
        folder=folder,
        work=work,
        table=table,
        transcripts=transcripts_of(table),
        baseline=baseline,
        features=dict(baseline.front_end.stored(work.glob("data/corpus/*/mfcc.ark"))),
        alignments=dict(stream(work.glob("asr/corpus/*/ali.ark"), read_integers)),
    )


@pytest.fixture
def plain(recognised, tmp_path, monkeypatch):
    """The working folder holds the baseline's files, and the corpus's features and alignments."""
    monkeypatch.chdir(tmp_path)
    work = recognised.work
    for file in [
        *work.glob("asr/baseline/*"),
        *work.glob("data/corpus/*/mfcc.ark"),
        *work.glob("asr/corpus/*/ali.ark"),
    ]:
        (tmp_path / file.name).symlink_to(file)
    with (tmp_path / "feats.ark").open("wb") as file:
        write_matrices(file, recognised.features.items())
    return tmp_path
