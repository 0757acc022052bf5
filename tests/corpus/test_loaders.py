import re
from collections import Counter

import pytest
from praatio import textgrid
from support import real_data

from accent.config import validate
from accent.corpus.conversion import read_source
from accent.corpus.loading import load_rows
from accent.errors import AccentError
from accent.paths import WORKFLOW


def load(path, loader, **options):
    return load_rows(
        validate({"corpus": {"loader": loader, "path": path, **options}}, path / "c.yaml").corpus
    )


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
            'c1\ta.mp3\t9\t"Go"\tfemale_feminine\tScottish English\t\n',
            "en/clips/a.mp3": None,
        },
        [("c1", "Scottish English", "f", '"Go"')],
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
    rows = load(tmp_path, loader)
    assert labels(rows) == expected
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
