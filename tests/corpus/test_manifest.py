import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.config.corpus import CorpusSettings
from accent.corpus.loading import load_rows
from accent.corpus.rows import unify_labels
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError

CLEAN = """path\tspeaker\taccent\tgender\tstart\tend\tfold\ttext
a b.wav\t007\tnorth east\tf\t0\t1.5\t0\t"Well," she said
c.wav\tNA\tnorth east\tm\t2.25\t3\t1\tone; two
d.wav\t7\tnorth east\tf\t\t\t1\t
"""
EXPECTED = [
    ("a b.wav:0-1.5", "007", "north east", "f", 0, 1.5, "0", '"Well," she said'),
    ("c.wav:2.25-3", "NA", "north east", "m", 2.25, 3, "1", "one; two"),
    ("d.wav", "7", "north east", "f", 0, 0, "1", ""),
]


def saved(delimiter, text=CLEAN, **options):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, **options).writerows(line.split("\t") for line in text.splitlines())
    return file.getvalue()


def loaded(path):
    rows = list(load_rows(CorpusSettings(path=path)))
    unify_labels(rows)
    return [(r.id, r.speaker, r.accent, r.gender, r.start, r.end, r.fold_name, r.text) for r in rows]


VARIANTS = {
    "clean": CLEAN,
    "comma": saved(","),
    "quoted tabs": saved("\t"),
    "all quoted": saved(",", quoting=csv.QUOTE_ALL),
    "decimal commas": saved(";", CLEAN.replace("1.5", "1,5").replace("2.25", "2,25")),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title and blanks": 'Speakers, "final\n\n' + CLEAN.replace("\nc.wav", "\n\n\t\t\nc.wav"),
    "other names": CLEAN.replace("path\tspeaker", " File Name\tSpeaker_ID")
    .replace("gender", "SEX")
    .replace("text", "Transcript"),
    "spellings": CLEAN.replace("north east\tm", " North  East \tMale").replace("\tf\t", "\tFemale\t"),
    "float folds": CLEAN.replace("\t1\t", "\t1.0\t"),
    "two tables pasted": CLEAN.replace("c.wav", CLEAN.splitlines()[0] + "\nc.wav"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_as_people_save_it(tmp_path, put, name):
    assert loaded(put(tmp_path / "m.csv", VARIANTS[name])) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_excel_s_unicode_text(tmp_path, encoding):
    (tmp_path / "m.txt").write_bytes(("\ufeff" + saved("\t")).encode(encoding))
    assert loaded(tmp_path / "m.txt") == EXPECTED


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the path"])
    sheet = book.create_sheet("rows")
    for line in ["Speakers", "", *CLEAN.splitlines()]:
        sheet.append([float(it) if it[:1].isdigit() and it != "007" else it for it in line.split("\t")])
    book.save(path := tmp_path / "m.xlsx")
    assert loaded(path) == EXPECTED
    assert next(iter(load_rows(CorpusSettings(path=path)))).place == "m.xlsx line 4"
    sheet["E4"] = "#DIV/0!"
    book.save(path)
    with pytest.raises(AccentError, match='line 4: start is "#DIV/0!"'):
        loaded(path)
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(AccentError, match='"rows" and "rows Copy" could each be the table'):
        loaded(path)
    path.write_text(CLEAN)
    with pytest.raises(AccentError, match=r"not an \.xlsx workbook"):
        loaded(path)


@pytest.mark.parametrize(
    ("header", "times", "said"),
    [
        ("onset,age", (0, 0), ', and not "onset", "age"'),
        ("Onset,Offset", (1, 2), ', "Onset" as start, "Offset" as end'),
        ("start time,offset (dB)", (1, 0), ', "start time" as start, and not "offset (dB)"'),
    ],
)
def test_no_column_is_guessed_unannounced(tmp_path, put, header, times, said):
    path, notes = put(tmp_path / "m.csv", f"path,speaker,L1,{header}\na,b,c,1,2\n"), []
    (row,) = load_rows(CorpusSettings(path=path), notes)
    assert (row.start, row.end) == times
    assert notes == [f'm.csv: took the columns path, speaker, "L1" as accent{said}.']


def test_a_transcript_may_have_several_lines(tmp_path, put):
    path = put(tmp_path / "m.csv", 'path,speaker,text\na.wav,1,"Go.\nPeas, cheese, and, well, a snack"\n')
    assert [row[-1] for row in loaded(path)] == ["Go. Peas, cheese, and, well, a snack"]


def test_a_lone_quotation_mark_does_not_swallow_rows(tmp_path, put):
    path = put(tmp_path / "m.tsv", 'path\tspeaker\ttext\na\t1\t"Go\nb\t13\ton\nc\t1\thome"\n')
    assert [row[-1] for row in loaded(path)] == ['"Go', "on", 'home"']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column called path or speaker"),
        (b"path,accent\na,b\n", "line 1: found no column called speaker"),
        (b"file,audio,speaker\na,b,c\n", '"file" and "audio" could each be the path'),
        (b"path,speaker\n", "no recordings"),
        (b"path,speaker\n\na,\n", "line 3: the speaker is empty"),
        (b"path,speaker,text\na,b,well, then\n", "line 2: 4 cells"),
        (b'path,speaker\na,"b\nc,d\n', "line 2: a quotation mark"),
        (b"path,speaker,start\na,b,1:02\nc,d,-1\n", '(?s)line 2: start is "1:02".*line 3'),
        (b"path,speaker,start,end\na,b,2,1\n", "line 2: the segment ends"),
        (b"path;speaker;start\na;b;0.5\nc;d;1,200\n", 'line 3: "1,200" is unclear'),
        (b"path,speaker,channel\na,b,0\n", "count from 1"),
        ("path,speaker\na,José\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("path,speaker\na,b\n".encode("utf-16-le"), "not UTF-8"),
        (b'path,speaker,text\na.wav,1,"The nurse\nb.wav,2,painted\nc.wav,3,a box"\n', "line 2: a quotation"),
        (b'path;speaker;text;age\na;1;"The nurse;20\nb;2;a box";30\n', "line 2: a quotation"),
        (b"path,speaker,begin\na,b,May\n", '(?s)"begin" as start.*line 2: start is "May"'),
    ],
)
def test_what_is_unclear_is_named(tmp_path, content, message):
    (tmp_path / "m.csv").write_bytes(content)
    with pytest.raises(AccentError, match=message):
        loaded(tmp_path / "m.csv")


CELL = st.text("ab,;\"'|$ é語{", min_size=1).map(str.strip).filter(bool)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(CELL, CELL), max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("path", "speaker"), *rows])
    assert [(row["path"], row["speaker"]) for row in read_sheet(path, ["path", "speaker"])] == rows


@pytest.mark.parametrize("column", ["Age group", "group"])
def test_any_column_of_the_manifest_or_the_metadata_can_be_the_label(people, planned, manifest, column):
    ages = [{"speaker": row["speaker"], column: ["old", "young"][at % 2]} for at, row in enumerate(people)]
    label = column.lower().replace(" ", "_")
    for rows, further in (
        ([{**a, **b} for a, b in zip(people, ages, strict=True)], {}),
        (people, {"metadata": str(manifest(ages, "ages.tsv"))}),
    ):
        table = planned(rows, {"label": label, **further})[0]["corpus"].rows
        assert dict(zip(table["speaker"], table["accent"], strict=True)) == {
            it["speaker"]: it[column] for it in ages
        }
        assert set(table["group"]) == {""}
    with pytest.raises(AccentError, match=f'has a column "{label}"'):
        planned(people, {"label": label})


def test_a_control_character_is_no_part_of_a_label(people, planned):
    rows = [row | {"accent": f"{row['accent']}\x01"} for row in people]
    assert set(planned(rows)[0]["corpus"].rows["accent"]) == {"north", "south"}


def test_genders_that_are_not_understood_are_named(tmp_path):
    (path := tmp_path / "m.csv").write_text("path,speaker,gender\na.wav,a,2\nb.wav,b,Female\nc.wav,c,\n")
    rows = load_rows(CorpusSettings(path=path), notes := [])
    assert [row.gender for row in rows] == ["", "f", ""] and "genders for unknown: 2. " in notes[-1]
