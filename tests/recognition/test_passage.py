"""A corpus in which everyone reads one passage."""

import json
import random

import numpy as np
import pytest
import soundfile
from support import run_workflow

from accent.corpus.demo.sentences import sentence
from accent.corpus.demo.voices import record
from accent.corpus.table import Table
from accent.corpus.text import normalise
from accent.files import read_json
from accent.tsv import read_tsv, write_tsv

FIRST, SECOND = (" ".join(sentence(random.Random(n), "accented") for n in pair) for pair in ((1, 2), (3, 4)))


@pytest.fixture(scope="module")
def passage(recognised, tmp_path_factory):
    """The run's folder, and the time at which each recording's first half ends."""
    folder, rows, middles = tmp_path_factory.mktemp("passage"), [], {}
    for number in range(12):
        voice = ["en-gb-x-rp", "en-gb-scotland"][number % 2]
        halves = [
            record("", json.dumps([str(number), "m", voice, text]), 8000).speech() for text in (FIRST, SECOND)
        ]
        soundfile.write(folder / f"{number}.wav", np.concatenate(halves), 8000)
        middles[f"{number}.wav"] = len(halves[0]) / 8000
        rows.append([f"{number}.wav", number, voice, f"{FIRST} {SECOND}" + " 777777" * 40 * (number == 11)])
    write_tsv(
        folder / "manifest.tsv",
        ["path", "speaker", "accent", "text", "age"],
        [[*row, "old" if row[1] < 4 else "young"] for row in rows],
    )
    # It heard the whole passage: one word wrong in the scored half, and nothing right in the other.
    heard = ["whatever", *FIRST.split()[1:], *["blah"] * len(SECOND.split())]
    (folder / "cloud.txt").write_text("".join(f"{number} {' '.join(heard)}\n" for number in range(12)))
    # The baseline's own corpus has a scored sentence too.
    baseline = folder / "baseline"
    baseline.mkdir()
    for path in (recognised.work / "asr/baseline").iterdir():
        (baseline / path.name).write_bytes(path.read_bytes())
    texts = [*read_json(baseline / "texts.json"), f"Zebras know that {FIRST}"]
    (baseline / "texts.json").write_text(json.dumps(texts))
    config = {
        "corpus": "manifest.tsv",
        "folds": 2,
        "inner_folds": 2,
        "systems": ["ivector"],
        "ivector": {"engine": "batched", "ubm_sizes": [8], "dims": [4]},
        "asr": {
            "baseline": {"model": "baseline"},
            "adaptation": {"min_frames": 500},
            "hypotheses": {"cloud": "cloud.txt"},
        },
        "scoring": {"by": ["Age"]},
    }
    (folder / "stdout").write_text(run_workflow(folder, config, "recognise").stdout)
    return folder, middles


def test_it_is_cut_in_the_pause_between_two_sentences(passage):
    folder, middles = passage
    sides = Table.load(folder / "work/data/sides/utterances.json")
    scored = sides.where(sides["test"])
    assert set(scored["text"]) == {FIRST} and set(sides["text"][sides["adapt"]]) == {SECOND}
    assert scored["seconds"] == pytest.approx([middles[name[:-2]] for name in scored["id"]], abs=0.3)


def test_no_scored_sentence_reaches_the_language_model_or_adaptation(passage):
    folder, _ = passage
    assert [float(row["utterances"]) for row in read_tsv(folder / "results/text_overlap.tsv")] == [0, 0]
    assert "zebras" not in read_json(folder / "work/asr/0/graph/words.json")
    assert "zebras" in json.dumps(read_json(folder / "work/asr/baseline/texts.json")).lower()
    assert "prompts" not in (folder / "stdout").read_text()


def test_a_row_that_cannot_be_cut_is_listed_and_the_rest_are_scored(passage):
    folder, _ = passage
    problems = [(row["id"], row["problem"][:10]) for row in read_tsv(folder / "results/asr_problems.tsv")]
    assert problems == [("11.wav", "will not a"), ("11.wav", "not scored")]
    words = {int(row["words"]) for row in read_tsv(folder / "results/wer.tsv") if row["accent"] == "all"}
    assert words == {11 * len(normalise(FIRST))}


def test_a_users_hypotheses_are_scored_on_the_same_words_beside_ours(passage):
    folder, _ = passage
    rows = {(row["condition"], row["accent"]): row for row in read_tsv(folder / "results/wer.tsv")}
    assert (rows["cloud", "all"]["errors"], rows["cloud", "all"]["words"]) == (
        "11",
        rows["B0", "all"]["words"],
    )
    assert {"cloud", "B0"} in [
        {row["condition"], row["against"]} for row in read_tsv(folder / "results/wer_tests.tsv")
    ]
    by_age = {
        row["value"]: row["errors"]
        for row in read_tsv(folder / "results/wer_by.tsv")
        if row["condition"] == "cloud"
    }
    assert by_age == {"old": "4", "young": "7"}
