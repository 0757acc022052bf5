import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from accent.config.scoring import ScoringSettings
from accent.corpus.text import language_of, normalise, spoken
from accent.scoring.normaliser import WHISPER, english, normaliser

SEEDED = settings(max_examples=300, derandomize=True, deadline=None)
PIECES = [
    *"0123456789$£€%.,:-'’ ",
    "st",
    "s",
    "k",
    " million",
    " and ",
    "a half",
    " pm",
    "é",
    "٣",
    "学",
    "(",
    "<",
]
WORDS = "twenty one hundred and a half point it's i'd been got uh colour mr st won't oh the 's café"
standard = normaliser("standard", "en")


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("At 4 she bought 115 pears.", "at four she bought one hundred fifteen pears"),
        ("$40,000 or £1.01", "forty thousand dollars or one pound one penny"),
        (
            "$2.5 million, €0.50, 1€, $3k",
            "two point five million dollars fifty cents one euro three thousand dollars",
        ),
        (
            "1905, 1900, 2005, the 1990s",
            "nineteen oh five nineteen hundred two thousand five the nineteen nineties",
        ),
        ("21st, 12th, 40th", "twenty first twelfth fortieth"),
        ("3:05, 4:00, 5:00 pm", "three oh five four o'clock five pm"),
        ("-3.14% & 007 [noise 2]", "minus three point one four percent and zero zero seven"),
        ("pages 3-4 of mp3", "pages three four of mp three"),
    ],
)
def test_english_is_spelled_out_and_other_languages_are_not(written, said):
    assert spoken(written, "en") == said.split()
    assert spoken(written, "fr") == normalise(written)


@SEEDED
@given(st.integers(2, 10**15 - 1) | st.integers(2, 3000))
def test_whisper_reads_a_spoken_number_back(number):
    assert WHISPER(" ".join(spoken(f"{number:,}", "en"))) == str(number)
    assert standard(str(number % 10**9)) == standard(f"{number % 10**9:,}")


@SEEDED
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_saying_the_spoken_form_is_never_an_error(text):
    assert standard(" ".join(spoken(text, "en"))) == standard(text)


@SEEDED
@given(st.lists(st.sampled_from(normalise(WORDS)), max_size=4))
def test_a_word_at_a_time_is_the_same_as_whisper(words):
    assert english(words).split() == WHISPER(" ".join(words)).split()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It cost $1,250.", "it cost one thousand two hundred and fifty dollars"),
        ("I don’t like the colour (grey), Mr. Lee", "i do not like the color gray mister lee"),
        ("Meet at 3:30", "meet at three thirty"),
        ("OK, I can't, at 5 p.m.", "okay i cannot at five pm"),
        (
            "105 people gave $1,000 or 5%",
            "a hundred and five people gave a thousand dollars or five per cent",
        ),
        ("an archaeology flyer", "an archeology flier"),
    ],
)
def test_spellings_are_errors_only_by_the_plain_rules(first, second):
    plain = normaliser("plain", "")
    assert standard(first) == standard(second) and plain(first) != plain(second)


def test_the_rules_are_whispers_and_not_the_packages_own():
    assert standard("The cause is on Main St.") == "the cause is on main saint"


@pytest.mark.parametrize("language", ["en", ""])
def test_scripts_without_spaces_go_by_character_and_others_keep_their_marks(language):
    assert normaliser("standard", language)("我去。がwifi हिन्दी 학교") == "我 去 が wifi हिन्दी 학교"


@pytest.mark.parametrize(
    ("text", "options", "language"),
    [
        ("The judge waited by the harbor.", {}, "en"),
        ("Il a six ans, c'est à côté du thé.", {}, ""),
        ("Was will er um elf in der Stadt?", {}, ""),
        ("Het is een man die in de stad was.", {}, ""),
        ("heed hid had", {"language": "en_GB"}, "en"),
        ("the end", {"language": False}, "no"),
        ("the end", {"normaliser": "plain", "language": "en"}, ""),
    ],
)
def test_english_rules_need_english(text, options, language):
    assert language_of([text], ScoringSettings(**options)) == language


def test_german_keeps_its_words_and_a_language_needs_a_code():
    assert normaliser("standard", "de")("Um 4 schön, gibt's") == "um 4 schön gibt's"
    with pytest.raises(ValidationError, match="not a language code"):
        ScoringSettings(language="Englsh")
