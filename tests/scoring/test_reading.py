import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.config.corpus import CorpusSettings
from accent.corpus.table import Table
from accent.errors import AccentError
from accent.scoring.formats import plain_id, write_transcripts
from accent.scoring.reading import read_hypotheses
from accent.scoring.references import load_references


def table(ids, paths=None, text="said"):
    same = {"speaker": "ann", "speaker_key": "k", "text": text}
    return Table(
        {"key": ids, "id": ids, "path": paths or ids} | {name: [it] * len(ids) for name, it in same.items()}
    )


def read(folder, content, references=None):
    (folder / "system").write_bytes(content.encode())
    references = references or table(["u1", "u2", "u3"], ["/c/a.mp3", "/c/b.mp3", "/c/c.mp3"])
    return read_hypotheses("system", folder / "system", references)


@pytest.mark.parametrize(
    "content",
    [
        "u1 one two\nu2\nzz more\n",
        "\ufeffu1\tone two\r\n\r\nu2\t\r\nzz\tmore",
        'a.wav,"one two"\nb.wav,null\nzz,more\n',
        "file;whisper\nA.WAV;one two\nb.wav;\nzz;more\n",
        "Results\n\ntext,Audio File,Prediction\nsaid,D:\\x\\a.wav,one two\nsaid,b,\nsaid,zz,more\n",
        "one two (ann-u1)\n(ann_u2 -31.5)\nmore (zz)\n",
        '#!MLF!#\n"*/a.rec"\n0 100 sil\n100 20000 one -3\n20000 30000 two -4\n.\n'
        '"*/b.rec"\n.\n"zz.rec"\nmore\n.\n',
        '{"audio_filepath": "a.wav", "text": "said", "pred_text": "one two"}\n\n'
        '{"id": "u2", "text": null}\n{"id": "zz", "text": "more"}',
        '[{"path": "a", "text": "one two"},\n{"path": "b", "text": ""}, {"path": "zz", "text": ""}]',
        '{"u1": "one two", "u2": "", "zz": "more"}',
    ],
)
def test_every_form_reads_alike(tmp_path, content):
    found = read(tmp_path, content)
    assert (found.texts, found.extra) == ({"u1": "one two", "u2": ""}, ["zz"])


def test_a_folder_tells_files_of_one_name_apart_by_their_folders(tmp_path):
    for name in ("ann/1.txt", "bob/1.wav.txt", "bob/2.txt", "old/3.txt", "cy/3.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    found = read_hypotheses("x", tmp_path, table(["ann/1.wav", "bob/1.wav", "ann/2.wav", "cy/3.wav"]))
    assert found.texts == {"ann/1.wav": "ann/1.txt", "bob/1.wav": "bob/1.wav.txt", "cy/3.wav": "cy/3.txt"}
    assert found.extra == ["bob/2.txt", "old/3.txt"]


def test_null_is_a_word_where_it_was_said(tmp_path):
    assert read(tmp_path, "u null\n", table(["u"], text="Null.")).texts == {"u": "null"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 yes\n", 'line 1: "1" could be "ann/1" or "bob/1"'),
        ("ann/1 yes\nann/1 no\n", "line 2: .* second hypothesis .* line 1"),
        ("ann/1\tyes\t0.9\n", "line 1: 3 cells"),
        ("7 yes\n", 'no hypothesis fits a reference. It has "7'),
        ("yes\tno\nbob/1\n", "Start each line with an id"),
        ("\n", "has no hypotheses"),
        ('{"id": "ann/1", "text": ""}\n{"id": "bob/1"}\n', "line 2: an id"),
        ('{"id": "ann/1", "text": ""}\n{"id": \n', "line 3: this is not JSON"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(AccentError, match=message):
        read(tmp_path, content, table(["ann/1", "bob/1"]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.text("aé1 (,;-%", max_size=5).map(lambda it: f"u{it}x"),
        st.lists(st.sampled_from(["a", "don't", "6", "a,b;", "(c)", "学"]), max_size=4).map(" ".join),
        min_size=1,
    ).filter(lambda texts: any(texts.values()))
)
def test_what_is_written_is_read_back(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("forms")
    write_transcripts(
        folder / "x", {plain_id(name): it for name, it in texts.items()}, ["k"] * len(texts), "rec"
    )
    (folder / "x.jsonl").write_text(
        "\n".join(json.dumps({"id": name, "text": it}) for name, it in texts.items())
    )
    for at, delimiter in enumerate("\t,;" * 2):
        with (folder / f"{at}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=delimiter).writerows([*[("id", "hyp")] * (at > 2), *texts.items()])
    for path in folder.iterdir():
        assert read_hypotheses("x", path, table(list(texts))).texts == texts, path.name


def test_further_columns_come_from_the_manifest_or_metadata(tmp_path):
    (tmp_path / "m.csv").write_text("id,speaker,sex,text,Age Band\n1,a,F,x,old\n2,b,M,y,Old\n3,B,M,z,old\n")
    (tmp_path / "s.csv").write_text("speaker,accent,room\nA,north,hall\nb,south,\n")
    corpus = CorpusSettings(path=tmp_path / "m.csv", metadata=tmp_path / "s.csv")
    found, _ = load_references(corpus, ["age_band", "room", "Gender"])
    assert [found[name].tolist() for name in ("accent", "age_band", "room", "Gender")] == [
        ["north", "south", "south"],
        ["old"] * 3,
        ["hall", "", ""],
        ["f", "m", "m"],
    ]
    with pytest.raises(AccentError, match='no column "height"'):
        load_references(corpus, ["height"])


def test_a_kaldi_folder_needs_no_audio_and_runs_no_command(tmp_path):
    files = {"wav.scp": f"u touch {tmp_path}/ran |", "utt2spk": "u s", "text": "u hello"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    found, _ = load_references(CorpusSettings(loader="kaldi", path=tmp_path))
    assert found["text"].tolist() == ["hello"] and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "content",
    [
        "id\ttext\ttranscription\nu1\tSaid.\tsad\n",
        "id,text,whisper\nu1,Said.,sad\nu2,said,said\n",
        '{"id": "u1", "text": "said", "asr_text": "sad"}',
    ],
)
def test_references_are_never_scored_against_themselves_by_mistake(content, tmp_path):
    with pytest.raises(AccentError, match=r'Call .* "hypothesis"'):
        read(tmp_path, content)
    assert read(tmp_path, "id,speaker,text\nu1,ann,said\n").texts == {"u1": "said"}
    assert read(tmp_path, "id,text,seconds\nu1,sad,2\n").texts == {"u1": "sad"}


def test_a_speaker_has_one_accent(tmp_path):
    (tmp_path / "m.csv").write_text("id,speaker,accent,text\na,1,north,hi\nb,1,NA,hi\nc,1,south,hi\n")
    with pytest.raises(AccentError, match=r'line 4: speaker "1" has two accents'):
        load_references(CorpusSettings(path=tmp_path / "m.csv"))


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ({"loader": "kaldi"}, {"text": "u1 hi", "utt2spk": "u1 ann", "spk2accent": "ann north"}),
        ({"loader": "folders"}, {"north/ann/u1.txt": "hi"}),
        ({"loader": "folders", "pattern": "{accent}/{speaker}/*.wav"}, {"north/ann/u1.lab": "hi"}),
    ],
)
def test_references_need_no_audio(options, files, tmp_path):
    for name, text in files.items():
        (tmp_path / "c" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "c" / name).write_text(text)
    references, _ = load_references(CorpusSettings(path=tmp_path / "c", **options))
    assert [references[name].tolist() for name in ("speaker", "accent", "text")] == [
        ["ann"],
        ["north"],
        ["hi"],
    ]
    assert list(read(tmp_path, "u1 high", references).texts.values()) == ["high"]
