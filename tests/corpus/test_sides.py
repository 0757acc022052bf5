"""No scored sentence may adapt a model or reach the language model."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.corpus.repeats import repeats, sentences
from accent.corpus.sides import halves
from accent.corpus.table import tested_rows as scored_mask
from accent.corpus.text import normalise

FIRST = "Mr. Hale lit the lamp. He carried it down the narrow stairs and out into the yard."
SECOND = "Nobody had shut the gate that evening! The geese were already halfway to the river."
PASSAGE = f"{FIRST} {SECOND}"


def unique(number, words=9):
    return " ".join(f"w{number}x{place}" for place in range(words)) + "."


@pytest.fixture
def recognised(people, planned, manifest, put, tmp_path):
    """The rows that recognition gets, where each person says `texts(number)`."""
    put(tmp_path / "native.wav")
    baseline = {"corpus": str(manifest([{"path": "native.wav", "speaker": "x", "text": "hi"}], "native.tsv"))}

    def plan(texts, **asr):
        rows = [
            row | {"text": text, "start": 60 * at, "end": 60 * at + 60}
            for number, row in enumerate(people)
            for at, text in enumerate(texts(number))
        ]
        datasets = planned(rows, asr={"baseline": baseline, **asr})[0]
        return datasets.get("sides", datasets["corpus"]).rows

    return plan


def test_one_passage_is_cut_at_the_sentence_end_nearest_its_middle(recognised):
    rows = recognised(lambda _: [PASSAGE])
    assert rows["text"][scored_mask(rows)].tolist() == [FIRST] * 12
    assert rows["text"][rows["adapt"]].tolist() == [SECOND] * 12
    assert {name[-2:] for name in rows["id"][rows["adapt"]]} == {"#2"}


def test_the_papers_protocol_keeps_the_passage_whole(recognised):
    rows = recognised(lambda _: [PASSAGE], lm={"corpus_text": "all"})
    assert rows["text"][rows["adapt"] & rows["test"]].tolist() == [PASSAGE] * 12


def test_a_passage_is_found_without_punctuation_and_through_stumbles(recognised):
    def read(number):
        words = unique("", 60).strip(".").upper().split()
        words.insert(random.Random(number).randrange(60), "UH")
        return [" ".join(words)]

    rows = recognised(read)
    assert scored_mask(rows).sum() == rows["adapt"].sum() == 12
    assert all("WX50" not in text for text in rows["text"][rows["test"]])
    assert all("WX10" not in text for text in rows["text"][rows["adapt"]])


def test_shared_prompts_are_dealt_to_either_side(recognised):
    rows = recognised(lambda _: [unique(n) for n in range(6)])
    scored, adapting = set(rows["text"][rows["test"]]), set(rows["text"][rows["adapt"]])
    assert len(scored) == len(adapting) == 3 and not scored & adapting


@pytest.mark.parametrize("speakers", ["training", "others"])
def test_a_few_repeats_stop_adapting_and_everything_is_still_scored(recognised, speakers):
    def read(number):
        return [unique(number), f"{unique(number + 50)} {FIRST}" if number < 6 else "Yes. " + unique(-number)]

    rows = recognised(read, adaptation={"speakers": speakers})
    assert rows["test"].all() and [FIRST in text for text in rows["text"]] == (~rows["adapt"]).tolist()


def test_a_single_shared_sentence_is_scored_and_adapts_nothing(recognised):
    rows = recognised(lambda _: ["The geese were already halfway to the river."])
    assert rows["test"].all() and not rows["adapt"].any()


@pytest.mark.parametrize(
    ("scored", "other"),
    [
        ("Heed. Hid. Head. Had. Hard. Hod. Good morning. Thank you.",) * 2,
        ("Heed. Hid.",) * 2,
        ("今天天气很好。我们去公园散步。晚上回家吃饭。",) * 2,
        ("At 4 the nurse bought 5 pears", "at four the nurse bought five pears"),
        (
            "She had your dark suit in greasy wash water all year",
            "she had your dark suit in uh in greasy wash water all year",
        ),
    ],
)
def test_a_repeat_is_found_however_it_is_written(scored, other):
    assert np.all(repeats([(0, scored)], [(1, other)])) and np.all(repeats([(0, other)], [(1, scored)]))
    assert not np.any(repeats([(0, scored)], [(1, FIRST)]))


def test_an_abbreviation_ends_no_sentence():
    assert len(sentences("We met at 10 a.m. on the 3rd, e.g. here. then we left.")) == 2


def test_a_sentence_said_within_one_fold_is_no_leak():
    assert np.any(repeats([(0, FIRST)], [(1, FIRST.upper())]))
    assert not np.any(repeats([(0, FIRST)], [(0, FIRST)]))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["a", "Dr.", "end.", "so?", '"no!"', "...", "2.5", "好。"]), max_size=60))
def test_cutting_loses_no_word(tokens):
    text = " ".join(tokens)
    for parts in (sentences(text), halves(text)):
        assert [word for part in parts for word in normalise(part)] == normalise(text)
    assert len(halves(text)) == 1 or all(map(normalise, halves(text)))
