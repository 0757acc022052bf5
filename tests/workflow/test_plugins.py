"""A family and a recogniser, each one package and one entry point, reach the results and the saved model."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
import yaml
from support import accent, spoken

from accent.corpus.table import Table
from accent.tsv import read_tsv, write_tsv

REGISTRATION = """[accent.families]
toy = toy_family:FAMILY
[accent.recognisers]
parrot = toy_recogniser:RECOGNISER
"""
WORDS = {"high": "aye", "low": "nay"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A bright and a dull voice. Each speaker says their accent's word and one of their own."""
    folder = tmp_path_factory.mktemp("plugins")
    site = shutil.copytree(Path(__file__).with_name("plugins"), folder / "site")
    (site / "toys-1.dist-info").mkdir()
    (site / "toys-1.dist-info/METADATA").write_text("Name: toys\nVersion: 1\n")
    (site / "toys-1.dist-info/entry_points.txt").write_text(REGISTRATION)
    rows, speech = [], np.resize(np.pad(spoken("The nurse found a glass of water"), 800), 72000)
    for number in range(18):
        name, noise = list(WORDS)[number % 2], np.random.default_rng(number).normal(size=72000)
        soundfile.write(
            folder / f"{number}.wav", np.convolve(speech + noise / 1000, [1, number % 2 - 0.5], "same"), 8000
        )
        rows.append([f"{number}.wav", number, name, f"{WORDS[name]} {'x' * (number + 1)}"])
    write_tsv(folder / "manifest.tsv", ["path", "speaker", "accent", "text"], rows)
    config = {
        "corpus": "manifest.tsv",
        "chunk_seconds": 4.5,
        "systems": ["toy"],
        "asr": {"recognisers": ["parrot"]},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config | {"folds": 2, "inner_folds": 3}))

    def command(*arguments):
        return accent(*arguments, cwd=folder, env=os.environ | {"PYTHONPATH": str(site)})

    command("run", "config.yaml", "--cores", 2)
    return folder, command


def test_the_family_fits_on_one_view_and_is_tested_on_another(run):
    folder, _ = run
    accuracy = {row["system"]: row for row in read_tsv(folder / "results/accuracy.tsv")}
    assert [
        (accuracy[name]["n"], accuracy[name]["accuracy"], accuracy[name]["inner"])
        for name in ("fused", "toy")
    ] == [("36", "100.0", "100.0")] * 2
    whole = Table.load(folder / "work/data/corpus/utterances.json")
    assert (
        json.loads((folder / "work/toy/0/model/heard.json").read_text())
        == whole["key"][whole["fold"] == 1].tolist()
    )


def test_the_recogniser_runs_every_condition_that_it_can(run):
    folder, _ = run
    wer = {
        row["condition"]: float(row["wer"])
        for row in read_tsv(folder / "results/wer.tsv")
        if row["accent"] == "all"
    }
    assert list(wer) == [f"parrot/{name}" for name in ("B0", "B2", "A", "pooled", "mixed", "best")]
    assert [wer[f"parrot/{name}"] for name in ("B0", "B2", "A", "mixed", "best")] == [100, 50, 50, 100, 50]
    tested = {(row["condition"], row["against"]) for row in read_tsv(folder / "results/wer_tests.tsv")}
    assert {
        ("parrot/B2", "parrot/B0"),
        ("parrot/B2", "parrot/mixed"),
        ("parrot/best", "parrot/pooled"),
    } <= tested
    assert "parrot/best" in (folder / "results/report.html").read_text()


def test_both_answer_from_the_saved_model(run):
    _, command = run
    answers = json.loads(command("transcribe", "results/model", "0.wav", "1.wav", "--json").stdout)
    assert [(answer["accent"], answer["text"]) for answer in answers] == list(WORDS.items())
