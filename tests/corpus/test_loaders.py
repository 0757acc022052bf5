import os
import re
import unicodedata
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid
from support import real_data

from accent.config import validate
from accent.corpus.conversion import read_source
from accent.corpus.layouts import AUDIO
from accent.corpus.loading import load_rows
from accent.corpus.praat import read_textgrid
from accent.corpus.probing import probe
from accent.errors import AccentError
from accent.model.recordings import find, read_column
from accent.paths import WORKFLOW
from accent.tsv import read_tsv, write_tsv


def load(path, loader, notes=None, **options):
    corpus = validate({"corpus": {"loader": loader, "path": path, **options}}, path / "c.yaml").corpus
    return list(load_rows(corpus, notes))


def labels(rows):
    return sorted((row.speaker, row.accent, row.gender, row.text) for row in rows if not row.left_out)


def test_folders_with_text_beside_the_audio(tmp_path, put):
    for name in ("gla/F/1/SPA.WAV", "sse/male/1/SPA.wav", "stray.wav"):
        put(tmp_path / name)
    put(tmp_path / "gla/F/1/._SPA.WAV", "a resource fork")
    put(tmp_path / "gla/F/1/SPA.txt", "\ufeff10 20 boats\r\nsailed\r\n")
    put(tmp_path / "sse/male/1/SPA.lab", "0 100000 sil\n100000 900000 AHOY -3.5\n")
    rows = load(tmp_path, "folders", pattern="{accent}/{gender}/{speaker}/{part}.wav", qualify_speakers=True)
    assert labels(rows) == [("gla/F/1", "gla", "f", "10 20 boats sailed"), ("sse/male/1", "sse", "m", "AHOY")]
    assert [row.id for row in rows if row.left_out] == ["stray.wav"]
    with pytest.raises(AccentError, match=r"unknown field \{acent\}"):
        load(tmp_path, "folders", pattern="{acent}/{speaker}/*")


def test_names_that_are_not_utf_8_can_be_written_in_a_table(tmp_path, put):
    (path := tmp_path / os.fsdecode(b"sud/Andr\xe9/caf\xe9.wav")).parent.mkdir(parents=True)
    put(tmp_path / "a.wav").rename(path)
    (row,) = load(tmp_path, "folders", pattern="{accent}/{speaker}/*.wav")
    assert (row.speaker, row.id, row.path) == (r"Andr\udce9", r"sud/Andr\udce9/caf\udce9.wav", str(path))
    write_tsv(tmp_path / "rejected.tsv", ["path"], [[row.path]])
    assert read_tsv(tmp_path / "rejected.tsv") == [{"path": f"{tmp_path}/{row.id}"}]


def test_folders_with_a_master_label_file_and_metadata(tmp_path, put):
    for name in ("a/x_1.wav", "b/x_1.wav", "b/y_2.wav"):
        put(tmp_path / name)
    entries = '"*/x_1.lab"\nANY\n.\n"/old/b/x_1.lab"\n!ENTER\nOWN\nWORDS\n.\n"*/y_2.lab"\n.\n'
    put(tmp_path / "words.mlf", ("#!MLF!#\n" + entries).replace("\n", "\r\n"))
    put(tmp_path / "people.csv", "Speaker;Dialect;Sex\nA;north;F\nb;south;M\n")
    rows = load(tmp_path, "folders", pattern="{speaker}/*.wav", mlf="words.mlf", metadata="people.csv")
    assert labels(rows) == [
        ("a", "north", "f", "ANY"),
        ("b", "south", "m", ""),
        ("b", "south", "m", "OWN WORDS"),
    ]


def test_kaldi_folder_with_segments_and_commands(tmp_path, put):
    put(tmp_path / "audio/long one.wav", seconds=3)
    data = tmp_path / "data/train"
    put(data / "segments", "u1 r 0 1.5\nu2 r 1.5 -1\n")
    put(data / "utt2spk", "u1 1\nu2 13\n")
    put(data / "text", "u1 HELLO THERE\nu2\n")
    put(data / "spk2accent", "1 north east\n13 south\n")
    put(data / "wav.scp", "r audio/long one.wav\n")
    rows = load(data, "kaldi")
    assert labels(rows) == [("1", "north east", "", "HELLO THERE"), ("13", "south", "", "")]
    assert [(row.start, row.end) for row in rows] == [(0, 1.5), (1.5, 0)]
    plain = read_source(rows[0].path, "", 16000).speech()

    put(data / "wav.scp", "r touch ran; cat 'audio/long one.wav' |\n")
    with pytest.raises(AccentError, match="allow_commands"):
        load(data, "kaldi")
    row = load(data, "kaldi", allow_commands=True)[0]
    assert not list(tmp_path.rglob("ran"))
    assert (read_source(row.path, row.recipe, 16000).speech() == plain).all()
    with pytest.raises(AccentError, match="the command failed"):
        read_source(row.path, "false | cat", 16000)


@pytest.mark.parametrize(("form", "encoding"), [("long_textgrid", "utf-8-sig"), ("short_textgrid", "utf-16")])
def test_textgrids_leave_out_the_interviewer_overlaps_and_markup(tmp_path, put, form, encoding):
    tiers = {
        "Zoë": [
            (0, 2, "well [laughs] yes"),
            (3, 5, "over you"),
            (5, 6, "<cough>"),
            (6, 6.2, "mm"),
            (7, 9, "bye"),
        ],
        "Zoë - words": [(0, 1, "well")],
        "Interviewer": [(1.95, 4, "and then?"), (7, 8, "{NS}")],
    }
    grid, file = textgrid.Textgrid(), tmp_path / "visit.1.TextGrid"
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, 10))
    grid.save(str(file), form, includeBlankSpaces=True)
    file.write_text(file.read_text(encoding="utf-8"), encoding=encoding)
    audio = put(tmp_path / "audio/visit.1.flac")
    put(tmp_path / "people.csv", "file,speaker,accent,channel\nvisit.1.flac,Zoë,north,2\n")
    rows = load(tmp_path, "textgrid", metadata="people.csv")
    good = [(row.path, row.start, row.channel, row.text) for row in rows if not row.left_out]
    assert good == [(str(audio), 0, 2, "well yes"), (str(audio), 7, 2, "bye")]
    reasons = Counter(re.search("interviewer|overlaps|markup|under|$", row.left_out)[0] for row in rows)
    assert reasons == {"": 2, "interviewer": 2, "overlaps": 1, "markup": 1, "under": 1}
    with pytest.raises(AccentError, match='no tier "A"'):
        load(tmp_path, "textgrid", metadata="people.csv", tier="A")


CORPORA = {
    "librispeech": (
        {
            "L/SPEAKERS.TXT": ";ID |SEX\n19   | F | train | 25 | |A|\n",
            "L/train/19/2/19-2.trans.txt": "19-2-0000 HELLO THERE\n",
            "L/train/19/2/19-2-0000.flac": None,
        },
        [("19", "", "f", "HELLO THERE")],
    ),
    "speech_accent_archive": (
        {
            "speakers_all.csv": "filename,native_language,sex,country,file_missing?,,,\n"
            "english1,english,famale,uk,FALSE,,,\ndutch1,dutch,male,belgium,TRUE,,,\n",
            "reading-passage.txt": "Please  call.",
            "recordings/recordings/english1.mp3": None,
        },
        [("english1", "english_uk", "f", "Please call.")],
    ),
    "openslr83": (
        {
            "line_index_all.csv": "EN1, wef_12_01, Yes, please\nEN1, irm_34_01, Yes, please\n",
            "welsh_english_female/wef_12_01.wav": None,
        },
        [("wef_12", "welsh", "f", "Yes, please")],
    ),
    "vctk": (
        {
            "speaker-info.txt": "ID  AGE  GENDER  ACCENTS  REGION\n"
            "p225  23  F    English    Southern  England\n"
            "p315  18  M  American  New England (Text unavailable)\n",
            "txt/p225/p225_001.txt": "Please call.\n",
            "wav48_silence_trimmed/p225/p225_001_mic1.flac": None,
            "wav48_silence_trimmed/p225/p225_001_mic2.flac": None,
            "wav48_silence_trimmed/p315/p315_001_mic1.flac": None,
        },
        [("p225", "English", "f", "Please call."), ("p315", "American", "m", "")],
    ),
    "common_voice": (
        {
            "en/invalidated.tsv": "client_id\tpath\nno\tno.mp3\n",
            "en/validated.tsv": "client_id\tpath\tsentence_id\tsentence\tgender\taccents\tvariant\n"
            'c1\ta.mp3\t9\t"Go"\tfemale_feminine\tScottish English\t\nc2\tb.mp3\t9\tGo\t\tNA\t\n',
            "en/clips/a.mp3": None,
            "en/clips/b.mp3": None,
        },
        [("c1", "Scottish English", "f", '"Go"'), ("c2", "", "", "Go")],
    ),
    "l2_arctic": (
        {
            "SKA/SKA/wav/a1.wav": None,
            "SKA/SKA/transcript/a1.txt": "Hello",
            "suitcase_corpus/wav/ska.wav": None,
        },
        [("SKA", "arabic", "f", "Hello")],
    ),
}


@pytest.mark.parametrize("loader", CORPORA)
def test_published_layouts(tmp_path, put, loader):
    files, expected = CORPORA[loader]
    audio = {str(put(tmp_path / name, text)) for name, text in files.items()}
    audio.add(str(put(tmp_path / "more/stray_mic2.m4a", "sound")))
    put(tmp_path / "more/stray.xyz", "sound")
    rows = load(tmp_path, loader, notes := [])
    assert labels(rows) == expected
    assert {it for it in audio if it.endswith(AUDIO)} <= {row.path for row in rows}
    assert "1 .xyz (more/stray.xyz)" in notes[-1]
    assert {row.path for row in rows if not row.left_out} <= audio


@pytest.mark.parametrize(
    ("folder", "loader", "count", "speakers"),
    [
        ("LibriSpeech/train-clean-5", "librispeech", 6, 2),
        ("speech-accent-archive", "speech_accent_archive", 9, 9),
        ("speechocean762/test", "kaldi", 6, 3),
    ],
)
def test_real_samples(folder, loader, count, speakers):
    rows = [row for row in load(real_data(f"layouts/{folder}"), loader) if not row.left_out]
    assert (len(rows), len({row.speaker for row in rows})) == (count, speakers)
    assert all(row.text and row.gender and read_source(row.path, "", 8000).seconds > 1 for row in rows)


def test_the_documented_loader_works_and_its_faults_have_a_line(tmp_path, put):
    code = re.search(r"```python\n(.*?)```", (WORKFLOW / "docs/corpus.md").read_text(encoding="utf-8"), re.S)[
        1
    ]
    put(tmp_path / "mine.py", code)
    put(tmp_path / "leeds_ann_01.wav")
    put(tmp_path / "leeds_ann_01.txt", "hello")
    assert labels(load(tmp_path, "mine.py")) == [("ann", "leeds", "", "hello")]
    put(tmp_path / "odd.wav")
    with pytest.raises(AccentError, match=r"mine\.py line \d+: ValueError"):
        load(tmp_path, "mine.py")


def test_a_misspelt_loader_or_a_foreign_option_is_refused(tmp_path):
    with pytest.raises(AccentError, match='Did you mean "vctk"'):
        load(tmp_path, "vtck")
    with pytest.raises(AccentError, match="no use for `pattern`"):
        load(tmp_path, "vctk", pattern="*")


def test_nothing_in_a_folder_is_passed_over_uncounted(tmp_path, put, caplog):
    for name in [
        "s1/a.wav",
        "s1/a.txt",
        "s1/a.mp4",
        "s2/a.M4A",
        "s2/lost.txt",
        "s3/a.dss",
        "s3/b.dss",
        "s3/.c.wav",
    ]:
        put(tmp_path / "north" / name, "words")
    rows = load(tmp_path, "folders", notes := [])
    assert [row.speaker for row in rows] == ["s1", "s1", "s2"]
    assert "north/s1/a.wav, with a namesake" in notes[0]
    assert notes[1] == (
        f"Passed over 4 in {tmp_path}: 2 .dss (north/s3/a.dss, ...), 1 .txt (north/s2/lost.txt), "
        "1 hidden (north/s3/.c.wav)."
    )
    assert [path.name for path in find([tmp_path])] == ["a.mp4", "a.wav", "a.M4A"]
    assert f"Passed over 5 in {tmp_path}: 2 .txt" in caplog.text


def test_all_unreadable_transcripts_are_listed_at_once(tmp_path, put):
    for number in range(25):
        put(tmp_path / f"north/s/{number}.wav", "sound").with_suffix(".txt").write_bytes(b"a\ncaf\xe9")
    with pytest.raises(AccentError) as error:
        load(tmp_path, "folders")
    assert str(error.value).count(".txt line 2: this is not UTF-8") == 25


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 32000 The red fox ran home.\n", "The red fox ran home."),
        ("2260 4600 red\n4600 18640 fox\n", "red fox"),
        ("0.5\t1.25\tred fox\n1.5\t2.0\tran\n", "red fox ran"),
        ("1914 1918 were the years", "1914 1918 were the years"),
        ("0 1 2 3", "0 1 2 3"),
    ],
)
def test_times_in_a_transcript_are_not_words(tmp_path, put, text, words):
    put(tmp_path / "DR1/F1AB0/SA1.WAV")
    put(tmp_path / "DR1/F1AB0/SA1.TXT", text)
    assert [row.text for row in load(tmp_path, "folders")] == [words]


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_names_are_found_composed_or_decomposed(tmp_path, put, typed, stored):
    name = unicodedata.normalize(typed, "café")
    audio = put(
        tmp_path / "north" / unicodedata.normalize(typed, "Zoë") / unicodedata.normalize(stored, "café.wav")
    )
    path = unicodedata.normalize(typed, "north/Zoë/café.wav")
    put(audio.with_name(f"{name}.txt"), "hello")
    table = put(tmp_path / "m.csv", f"path,speaker,text\n{path},s,hello\n")
    put(tmp_path / "wav.scp", f"u {path}")
    put(tmp_path / "utt2spk", "u s")
    put(tmp_path / "text", "u hello")
    put(tmp_path / "words.mlf", f'"*/{name}.lab"\nhello\n.\n')
    for rows in (
        load(table, "manifest"),
        load(tmp_path, "folders"),
        load(tmp_path, "folders", mlf="words.mlf"),
        load(tmp_path, "kaldi"),
    ):
        assert [(row.path, row.text) for row in rows] == [(str(audio), "hello")]
    assert read_column(table, find([tmp_path / path]), "text") == {audio: "hello"}


def test_kaldi_archives_and_overshooting_segments(tmp_path, put):
    waves = [put(tmp_path / f"{n}.wav", seconds=n, rate=8000) for n in (1, 2)]
    first, second = (wave.read_bytes() for wave in waves)
    (tmp_path / "wav.ark").write_bytes(b"a " + first + b"b " + second)
    put(tmp_path / "data/wav.scp", f"a wav.ark:2\nb wav.ark:{len(first) + 4}\n")
    put(tmp_path / "data/segments", "u1 a 0 1.3\nu2 b 0 -1.00\n")
    put(tmp_path / "data/utt2spk", "u1 s\nu2 s\n")
    rows = load(tmp_path / "data", "kaldi")
    assert probe(rows) == {8000} and rows[1].seconds == 2
    for row, wave in zip(rows, waves, strict=True):
        heard = read_source(row.path, "", 8000).speech(row.start, row.end)
        assert heard.tolist() == read_source(str(wave), "", 8000).speech().tolist()


def test_a_stamp_changes_when_a_bad_row_is_mended(tmp_path, put, monkeypatch):
    audio, tool = put(tmp_path / "a.wav"), put(tmp_path / "bin/unpack", "#!/bin/sh\ncat $1")
    put(tmp_path / "wav.scp", "u1 a.wav\nu2 cat a.wav|LC_ALL=C nice unpack - |\n")
    put(tmp_path / "utt2spk", "u1 s\nu2 s\n")
    monkeypatch.setenv("PATH", f"{tool.parent}:{os.environ['PATH']}")
    if not os.getuid():  # who may read anything
        access = os.access
        monkeypatch.setattr(os, "access", lambda it, how: access(it, how) and Path(it).stat().st_mode & 0o400)

    def stamps():
        probe(rows := load(tmp_path, "kaldi", allow_commands=True))
        return [row.stamp for row in rows]

    missing = stamps()
    tool.chmod(0o755)
    whole = stamps()
    assert whole[0] == missing[0] and whole[1] != missing[1]
    audio.chmod(0)
    assert not set(stamps()) & set(whole)
    audio.chmod(0o400)
    os.utime(tool, (0, 0))
    assert stamps() == whole


GRID = """File type = "ooTextFile"
Object class = "TextGrid"
xmin = -0.5 ! a "comment" with 1 number
xmax = 2
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "TextTier"
        name = "bell"
        xmin = 0 xmax = 2
        points: size = 1
        points [1]: time = 0.9 mark = "ding"
    item [2]:
        class = "IntervalTier"
        name = "Ann"
        xmin = 0 xmax = 2
        intervals: size = 2
        intervals [1]: xmin = 0 xmax = 6.25e-05 text = ""
        intervals [2]: xmin = 6.25e-05 xmax = 2 text = "the ""café""!"
"""
CHRONOLOGICAL = """"Praat chronological TextGrid text file"
0 2   ! Time domain.
2   ! Number of tiers.
"TextTier" "bell" 0 2
"IntervalTier" "Ann" 0 2
2 6.25e-05 2 "the ""café""!"
1 0.9 "ding"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
@pytest.mark.parametrize("text", [GRID, CHRONOLOGICAL], ids=["long", "chronological"])
def test_textgrids_are_read_as_praat_reads_them(tmp_path, text, encoding):
    (tmp_path / "a").write_text(text, encoding=encoding)
    assert read_textgrid(tmp_path / "a") == {"Ann": [(6.25e-05, 2, 'the "café"!')]}


def test_all_broken_textgrids_are_listed_at_once(tmp_path, put):
    put(tmp_path / "Ann.TextGrid", GRID[:-60])
    put(tmp_path / "Bob.TextGrid", "ooBinaryFile\x08TextGrid")
    put(tmp_path / "people.csv", "speaker\nAnn\nBob\n")
    with pytest.raises(AccentError, match=r"Ann.TextGrid is not a whole.*\n.*Bob.TextGrid is not"):
        load(tmp_path, "textgrid", metadata="people.csv")


LABEL = st.text('a1 "!=<[é語\n', min_size=1).map(str.strip).filter(bool)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(LABEL, max_size=4), st.sampled_from(["long_textgrid", "short_textgrid"]))
def test_whatever_another_program_writes_in_a_textgrid_is_read_back(tmp_path_factory, texts, form):
    intervals = [(at + 0.25, at + 1.0, text) for at, text in enumerate(texts)]
    grid, path = textgrid.Textgrid(), tmp_path_factory.getbasetemp() / "a.TextGrid"
    grid.addTier(textgrid.IntervalTier("Ann 1", intervals, 0, 5))
    grid.save(str(path), form, includeBlankSpaces=True)
    assert read_textgrid(path) == {"Ann 1": intervals}
