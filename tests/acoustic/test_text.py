import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import real_data

from accent.acoustic.baseline import PhoneSet
from accent.acoustic.lexicon import fit, look_up, read_dictionaries
from accent.corpus.text import normalise
from accent.errors import AccentError


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Please call Stella.  Ask her:", "please call stella ask her"),
        ("DON’T say 'well-known'…", "don't say well known"),
        ("I´m [noise] here <unk> {laughs}", "i'm here"),
        ("cafe\u0301 café ﬁsh soft\u00adware", "café café fish software"),
        ("हिन्दी $(rm) 42", "हिन्दी rm 42"),
        (" - ? ", ""),
    ],
)
def test_normalise(text, words):
    assert normalise(text) == words.split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text())
def test_normalised_words_are_left_as_they_are(text):
    for word in normalise(text):
        assert normalise(word) == [word]


def dictionary(tmp_path, *contents):
    paths = [tmp_path / f"{number}.txt" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode())
    return read_dictionaries(paths)


@pytest.mark.parametrize(
    "content",
    [
        ";;; CMUdict\nREAD  r iy d\nREAD(2)  r eh d # past\n",
        "# BEEP\n<pause>\tsil\nREAD\t\tr iy d\nREAD\t\tr eh d\n",
        "!SIL SIL\n<UNK> spn\nread 1.0 r iy d\nread 0.5 r eh d\n",
        "read\t0.99\t0.1\t1.0\t1\tr iy d\nread\t0.4\t0.2\t1.3\t0.9\tr eh d\n",
        "SENT-END [] sil\nREAD [READ] r iy d sp\nREAD [READ] 0.5 r eh d sil\nREAD r eh d sp\n",
        "READ(1), r iy d\nREAD(2), r eh d\n",
        '\ufeff"read";"r iy d"\r\n\r\n;\r\nRead ;r eh d;\r\n',
    ],
)
def test_every_dictionary_format_gives_the_same_entries(tmp_path, content):
    assert dictionary(tmp_path, content) == {"read": [("r", "eh", "d"), ("r", "iy", "d")]}


def test_a_second_file_adds_words_and_variants_and_merged_spellings_keep_theirs(tmp_path):
    found = dictionary(tmp_path, "a AH\na. EY\n'tis T IH Z\n", "A AE\nstella S T EH L AH\n")
    assert found["a"] == [("AE",), ("AH",), ("EY",)]
    assert set(found) == {"a", "tis", "stella"}


def test_marks_in_a_word_are_not_separators(tmp_path):
    assert dictionary(tmp_path, "ta\tt a\nta:\tt a:\n1,000 th aw\n") == {"ta": [("t", "a"), ("t", "a:")]}


def test_a_stray_line_in_another_encoding_is_counted_and_a_whole_file_refused(tmp_path, caplog):
    (path := tmp_path / "a").write_bytes(b"CAT  K AE1 T\nCAF\xc9  K AE0 F EY1\n")
    assert read_dictionaries([path]) == {"cat": [("K", "AE1", "T")]}
    assert "left out 1 lines that are not UTF-8, first line 2" in caplog.text
    path.write_bytes(path.read_bytes() * 30)
    with pytest.raises(AccentError, match="line 2: this is not UTF-8"):
        read_dictionaries([path])


PHONES = st.lists(st.sampled_from(["AH0", "t", "a:", "ˈɪ", "@"]), min_size=1, max_size=4).map(tuple)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(st.text("abé1", min_size=1, max_size=2), PHONES, min_size=1),
    st.sampled_from(["{0} {1}", "{0}(2)\t0.5\t{1}", "{0}, {1}", "{0} [{0}] {1} sp", '"{0}";"{1}"']),
)
def test_any_entry_is_read_back(tmp_path_factory, entries, form):
    content = "\n".join(form.format(word, " ".join(phones)) for word, phones in entries.items())
    assert dictionary(tmp_path_factory.getbasetemp(), content) == {word: [it] for word, it in entries.items()}


def test_a_word_without_phones_is_refused_with_its_line(tmp_path):
    with pytest.raises(AccentError, match=r'0.txt line 2: "stella" should be a word'):
        dictionary(tmp_path, "a AH\nstella\n")


@pytest.mark.parametrize(
    ("name", "phones"),
    [("cmudict.dict", "F IH1 SH"), ("britfone.csv", "f ˈɪ ʃ"), ("english_uk_mfa.dict", "fʲ ɪ ʃ")],
)
def test_real_dictionaries(name, phones):
    assert tuple(phones.split()) in read_dictionaries([real_data(f"lexicons/{name}")])["fish"]


def test_espeak_says_any_word_and_knows_weak_forms():
    found = look_up(["the", "zorblax", "stella"], {"stella": [("x",)]}, "en-us")
    assert ("ð", "ə") in found["the"]
    assert found["zorblax"][0][0] == "z"
    assert found["stella"] == [("x",)]
    assert look_up(["zorblax"], {}, None) == {}


def test_phones_are_fitted_to_a_model():
    assert fit(("AH0", "B", "EY1"), {"AH", "B", "EY", "EY1"}) == ("AH", "B", "EY1")
    assert fit(("mʲ", "ˈaɪə", "ʔ"), {"m", "a", "aɪ", "ə"}) == ("m", "aɪ", "ə")
    positioned = PhoneSet(["<eps>", "sil", "a_B", "a_E", "a_I", "a_S"], [1], 1, 1)
    spelled = positioned.spell({"one": [("a",)], "three": [("a", "a", "a")], "none": [("x",)]})
    assert spelled == {"one": [(5,)], "three": [(2, 4, 3)]}
