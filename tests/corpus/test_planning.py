import re
from collections import Counter

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.corpus import planning
from accent.corpus.checks import with_facts
from accent.corpus.experiment import Experiment
from accent.corpus.folds import deal, inner_folds
from accent.corpus.table import Table, places_of
from accent.errors import AccentError
from accent.paths import WORKFLOW


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("fm")), max_size=40), st.integers(2, 5))
def test_folds_are_balanced_by_accent_and_gender(people, count):
    folds = deal({str(n): [person] for n, person in enumerate(people)}, count, seed=0)
    for kind in (lambda person: person[0], lambda person: person, lambda person: None):
        sizes = Counter((kind(person), folds[str(n)]) for n, person in enumerate(people))
        for cell in set(map(kind, people)):
            assert np.ptp([sizes[cell, fold] for fold in range(count)]) <= 1


def test_inner_folds_follow_speakers_and_seed_and_not_row_order():
    speakers = np.repeat(np.arange(30), 3).astype(str)
    accents = np.repeat(np.arange(30) % 3, 3)
    rows = Table({"speaker_key": speakers, "accent": accents, "group": [""] * 90})
    folds = inner_folds(rows, 5, 0)
    order = np.random.default_rng(0).permutation(90)
    assert np.array_equal(inner_folds(rows.where(order), 5, 0), folds[order])
    assert len(set(zip(speakers, folds, strict=True))) == 30
    assert set(Counter(zip(accents, folds, strict=True)).values()) == {6}
    assert not np.array_equal(inner_folds(rows, 5, 1), folds)


def test_inner_folds_keep_a_group_together_unless_it_has_all_of_an_accent():
    speakers = np.arange(48)
    groups = np.where(speakers < 40, speakers // 4, 99).astype(str)
    accents = np.where(speakers < 40, speakers % 2, 2)
    folds = inner_folds(
        Table({"speaker_key": speakers.astype(str), "accent": accents, "group": groups}), 5, 0
    )
    assert {group: len(set(folds[groups == group])) for group in groups} == dict.fromkeys(groups, 1) | {
        "99": 5
    }


def test_past_the_most_shards_they_get_longer_and_their_jobs_ask_for_more(planned):
    found = {}
    for count in (70, 700):
        datasets, rate = planned(
            [{"path": n, "speaker": n, "accent": n % 2, "end": 1300} for n in range(count)]
        )
        shards = datasets["corpus"].rows["shard"].tolist()
        assert shards == sorted(shards) and sorted(set(shards)) == datasets["corpus"].shards
        found[count] = len(set(shards)), Experiment(None, datasets, rate).shard_hours
    assert found == {70: (34, 2), 700: (planning.MOST_SHARDS, 4)}
    assert places_of(["b", "c", "a"], ["a", "b"]).tolist() == [2, 0]


def test_an_edit_changes_only_the_digests_that_depend_on_it(tmp_path, people, planned, put, monkeypatch):
    monkeypatch.setattr(planning, "SHARD_SECONDS", 2)
    before = planned(people)[0]["corpus"]
    assert len(before.shards) == 4
    assert before.rows["shard"].tolist() == sorted(before.rows["shard"])
    assert planned(people[::-1])[0]["corpus"].digest(planning.LABELS) == before.digest(planning.LABELS)

    people[0] |= {"text": "new words", "accent": "south"}
    edited = planned(people)[0]["corpus"]
    assert (edited.audio, edited.digest(["speaker"])) == (before.audio, before.digest(["speaker"]))
    assert all(edited.digest([name]) != before.digest([name]) for name in ("text", "accent"))

    put(tmp_path / "north0.wav", seconds=0.5)
    replaced = planned(people)[0]["corpus"]
    own = replaced.rows["shard"][replaced.rows["speaker"] == "north0"].tolist()
    assert [shard for shard in before.shards if replaced.audio[shard] != before.audio[shard]] == own
    assert replaced.digest([]) != before.digest([])


def test_the_rate_is_the_lowest_in_the_experiment(tmp_path, people, planned, manifest, put):
    put(tmp_path / "north1.wav", rate=44100)
    assert planned(people)[1] == 16000
    put(tmp_path / "phone.wav", rate=11025)
    native = manifest([{"path": "phone.wav", "speaker": "x", "text": "hello"}], "native.tsv")
    assert planned(people, asr={"baseline": {"corpus": {"path": str(native)}}})[1] == 8000


def test_groups_never_cross_folds(people, planned):
    rows = planned([row | {"group": f"site{n % 3}"} for n, row in enumerate(people)])[0]["corpus"].rows
    assert len(set(zip(rows["group"], rows["fold"], strict=True))) == len(set(rows["fold"])) == 3


def test_parts_give_roles_and_unused_ones_are_counted(people, planned):
    rows = [row | {"part": part, "start": n / 10} for row in people for n, part in enumerate("ABC")]
    corpus = planned(rows, parts={"test": "a", "train": ["A", "B"], "adapt": ["B"]})[0]["corpus"]
    roles = {role: set(corpus.rows["part"][corpus.rows[role]]) for role in ("test", "train", "adapt")}
    assert roles == {"test": {"A"}, "train": {"A", "B"}, "adapt": {"B"}}
    assert len(corpus.left_out) == 12
    with pytest.raises(AccentError, match=r'parts\.test: the corpus has no "D"'):
        planned(rows, parts={"test": ["D"]})


def test_a_test_corpus_replaces_the_folds(people, planned, manifest):
    test = {"path": str(manifest([people[0], people[6]], "test.tsv"))}
    rows = planned(people[1:6] + people[7:], test_corpus=test)[0]["corpus"].rows
    assert sorted(rows["speaker"][rows["fold"] == 0]) == ["north0", "south0"]
    assert (rows["fold"] < 0).sum() == 10
    with pytest.raises(AccentError, match='"north0" is in the training corpus too'):
        planned(people, test_corpus=test)


def test_the_baseline_may_not_have_heard_the_test_speech(people, planned, manifest):
    same = {"path": str(manifest([people[0] | {"speaker": "x", "text": "hello"}], "native.tsv"))}
    with pytest.raises(AccentError, match=r"line 2: .* also trains the baseline"):
        planned(people, asr={"baseline": {"corpus": same}})


def test_the_baseline_may_have_only_other_stretches_of_a_test_recording(
    people, planned, manifest, put, tmp_path
):
    (tmp_path / "link.wav").symlink_to(put(tmp_path / people[0]["path"], seconds=2))
    people[0] |= {"start": 1, "end": 2}

    def plan(**times):
        row = {"path": "link.wav", "speaker": "x", "text": "hello", **times}
        return planned(people, asr={"baseline": {"corpus": {"path": str(manifest([row], "native.tsv"))}}})

    assert len(plan(start=0, end=1)[0]["baseline"].rows) == 1
    for times in ({}, {"start": 0.5, "end": 1.1}, {"start": 1.5}):
        with pytest.raises(AccentError, match="also trains the baseline"):
            plan(**times)


@pytest.mark.parametrize("selection", [{"accents": ["north", "south"]}, {"drop_unlabelled": True}])
def test_an_accent_on_a_speakers_first_row_alone_selects_all_their_rows(people, planned, selection):
    rows = [row | {"start": 0, "end": 0.3} for row in people]
    rows += [row | {"start": 0.3, "end": 0.6, "accent": ""} for row in people]
    assert len(planned(rows, selection)[0]["corpus"].rows) == 24


def test_parts_that_have_no_use_take_none_of_a_speakers_minutes(people, planned):
    rows = [row | {"part": part, "end": 0.3 + at / 20} for row in people for at, part in enumerate("ABCD")]
    parts = dict.fromkeys(("test", "train", "adapt"), ("A",))
    kept = planned(rows, {"max_minutes_per_speaker": 0.005}, parts=parts)[0]["corpus"].rows
    assert kept["part"].tolist() == ["A"] * 12


def test_selection_counts_what_it_leaves_out(people, planned):
    people[0]["accent"] = "Geordie"
    extra = [("a", ""), ("b", "north"), ("b", "south"), ("c", "rare"), ("d", "unwanted")]
    rows = people + [{"path": f"{n}.wav", "speaker": who, "accent": it} for n, (who, it) in enumerate(extra)]
    options = {"rename": {"geordie": "north"}, "accents": ["north", "South", "rare"], "min_speakers": 3}
    corpus = planned(rows, options | {"drop_unlabelled": True, "drop_conflicting": True})[0]["corpus"]
    assert Counter(corpus.rows["accent"].tolist()) == {"north": 6, "south": 6}
    words = ["no accent", "conflicting", "conflicting", "fewer than 3", "not among"]
    assert all(word in reason for word, (*_, reason) in zip(words, sorted(corpus.left_out), strict=True))


def test_the_cap_keeps_every_part(people, planned):
    turns = [{"part": "AAAAAAAB"[n], "start": 10 * n, "end": 10 * n + 10} for n in range(8)]
    corpus = planned([row | turn for row in people for turn in turns], {"max_minutes_per_speaker": 0.5})[0][
        "corpus"
    ]
    assert Counter(corpus.rows["part"].tolist()) == {"A": 24, "B": 12}
    assert len(corpus.left_out) == 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"speaker": "north0", "gender": "f"}, 'line 13: speaker "north0" has accents north and south'),
        ({"speaker": "south0"}, "has genders f and m"),
        ({"id": "south0.wav"}, 'line 13: the id "south0.wav" is repeated from manifest.tsv line 8'),
        ({"path": "./north0.wav"}, "the same audio is listed at manifest.tsv line 2"),
        ({"accent": ""}, "line 13: .* has no accent"),
        ({"accent": "All"}, 'line 13: the accent "All" .* `rename: {All: NAME}`'),
        ({"fold": "1"}, "line 2: .* has no fold"),
        ({"accent": "west"}, '"west" has 1 speakers, and 3 folds need 3'),
    ],
)
def test_contradictions_stop_even_when_bad_rows_are_skipped(people, planned, change, message):
    people[-1] |= change
    with pytest.raises(AccentError, match=message):
        planned(people, {"skip_bad_rows": True})


def test_own_folds_are_kept_and_checked(people, planned):
    rows = [row | {"fold": (10, 2)[n % 2]} for n, row in enumerate(people)]
    table = planned(rows)[0]["corpus"].rows
    assert set(zip(table["fold"], table["fold_name"], strict=True)) == {(0, "2"), (1, "10")}
    with pytest.raises(AccentError, match='line 14: speaker "north0" is in folds 10 and 2'):
        planned([*rows, rows[0] | {"fold": 2, "start": 0.1}])
    with pytest.raises(AccentError, match='"north" has 0 training speakers when fold north is tested'):
        planned([row | {"fold": row["accent"]} for row in people])


def test_limits(people, planned, monkeypatch):
    with pytest.raises(AccentError, match="251 accents, and the limit is 250"):
        planned([{"path": n, "speaker": n, "accent": n} for n in range(251)])
    monkeypatch.setattr("accent.corpus.source.MAX_ROWS", 11)
    with pytest.raises(AccentError, match="12 rows, and the limit is 11"):
        planned(people)


def test_the_manual_s_rename_matches_components(people, planned):
    manual = (WORKFLOW / "docs/corpus.md").read_text(encoding="utf-8")
    rename = yaml.safe_load(re.search("^  rename: (.*)", manual, re.MULTILINE)[1])
    labels = [
        "England English",
        "Liverpool English,Lancashire English,England English",
        "posh, england english",
    ]
    for at, row in enumerate(people):
        row["accent"] = labels[at % 3] if at < 6 else "Scottish English"
    corpus = planned(people, {"rename": rename})[0]["corpus"]
    assert Counter(corpus.rows["accent"].tolist()) == {"england": 6, "scotland": 6}
    assert corpus.notes[-1].startswith("Renamed 4 rows by a part of their label")

    people[0]["accent"] = both = "England English,Scottish English"
    with pytest.raises(AccentError, match=r"line 2: .* both england and scotland"):
        planned(people, {"rename": rename})
    dropped = planned(people, {"rename": rename, "drop_conflicting": True})[0]["corpus"].left_out
    assert [name for name, *_ in dropped] == ["north0.wav"]
    settled = planned(people, {"rename": rename | {both: "scotland"}})[0]["corpus"]
    assert Counter(settled.rows["accent"].tolist()) == {"england": 5, "scotland": 7}


def test_a_choice_may_contain_commas(people, planned):
    asia = "India and South Asia (India, Pakistan, Sri Lanka)"
    people[0]["accent"], people[1]["accent"] = f"slow,{asia}", "Leeds, Yorkshire,slow"
    rows = planned(people, {"rename": {asia: "south", "Leeds, Yorkshire": "north"}})[0]["corpus"].rows
    assert Counter(rows["accent"].tolist()) == {"north": 5, "south": 7}
    with pytest.raises(AccentError, match='has no "Pakistan"'):
        planned(people, {"rename": {"Pakistan": "south"}})


@pytest.mark.parametrize(
    ("text", "true_seconds", "bad"),
    [
        ("word " * 100_000, 8, True),
        ("語" * 200, 8, True),
        ("ก" * 600, 8, True),
        ("word " * 60, 8, False),  # 450 words a minute
        ("word " * 60, 3, True),  # the rest of the file was digital silence
        ("語" * 80, 8, False),
        ("word [" + "a long comment " * 100 + "]", 8, False),
    ],
    ids=range(7),
)
def test_a_transcript_that_cannot_be_said_in_the_time_is_a_bad_row(people, planned, text, true_seconds, bad):
    people[0]["end"] = 8
    before = planned(people)[0]["corpus"]
    people[0]["text"] = text
    corpus = planned(people)[0]["corpus"]
    facts = {key: {"seconds": true_seconds, "rate": 16000} for key in corpus.rows["key"].tolist()}
    problems = [it for it in with_facts(corpus.rows, facts, 16000)["problem"] if it]
    assert problems == [f"the transcript is too long to be said in {true_seconds}.0 s"] * bad
    assert not bad or corpus.digest([]) != before.digest([])


def test_an_ordinary_transcript_is_not_in_the_front_end_s_digest(people, planned):
    texts = ["", "word " * 25, "other words " * 15]
    digests = {
        planned([row | {"end": 8, "text": it} for row in people])[0]["corpus"].digest([]) for it in texts
    }
    assert len(digests) == 1
