import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from praatio import textgrid
from scipy.signal import lfilter

from accent.corpus.audio import read_recording
from accent.report.latex import latex
from accent.report.phonetics.formants import formants, is_plain_vowel, is_vowel
from accent.report.phonetics.textgrids import file_names, write_textgrid
from accent.report.phonetics.tokens import Token
from accent.report.phonetics.vowels import speaker_medians
from accent.report.sheet import Sheet


@pytest.mark.parametrize("rate", [8000, 16000])
@pytest.mark.parametrize(("first", "second"), [(300, 2300), (700, 1200), (500, 1500), (350, 850)])
def test_the_formants_of_a_made_up_vowel(rate, first, second):
    wave = lfilter([1], [1, -0.97], np.arange(rate) % (rate // 100) == 0)
    for hertz in (it for it in (first, second, 2800, 3600, 4500) if it < rate / 2):
        radius = np.exp(-np.pi * 80 / rate)
        wave = lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * hertz / rate), radius**2], wave)
    found = formants(wave, rate, np.array([[0.2, 0.3], [0.97, 1.0]]), "m")
    assert found[0] == pytest.approx([first, second], abs=40)


def test_vowels_are_known_in_both_alphabets():
    phones = ["iː", "AA1", "uw", "aɪ", "AY0", "əl", "Y", "y", "ʃ", "TH", "ng"]
    assert list(filter(is_vowel, phones)) == phones[:6] and list(filter(is_plain_vowel, phones)) == phones[:3]


def token(start, word="a", phone="p", f1=None, f2=None):
    return Token(word, start, start + 0.5, phone, start, start + 0.5, 0.5, f1, f2)


def test_a_larger_voice_has_the_same_normalised_vowels():
    places = np.random.default_rng(0).integers(300, 2000, (6, 2))
    one, other = (
        list(speaker_medians("a", [token(0, "w", str(n), *by * it) for n, it in enumerate(places)]))
        for by in (1, 1.2)
    )
    np.testing.assert_allclose([it[2:] for it in one], [it[2:] for it in other])


@pytest.mark.parametrize("seed", range(10))
def test_praatio_reads_any_rows_of_a_recording(tmp_path, seed):
    chance = np.random.default_rng(seed)
    rows = [
        (f'"{chance.integers(2)}', [token(start / 4, f'say "{n}" 音')])
        for n, start in enumerate(chance.integers(12, size=6))
    ]
    write_textgrid(tmp_path / "a.TextGrid", rows, 4)
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), False)
    found = {
        (tier.name[:2], it.start, it.label)
        for tier in grid.tiers
        if tier.name.endswith("words")
        for it in tier.entries
    }
    assert found == {(speaker, own[0].start, own[0].word) for speaker, own in rows}


def test_no_two_recordings_share_a_textgrid_and_none_leaves_the_folder():
    files = ["/c/a/1.wav", "/c/a/1.flac", "/c/b/1.wav", "/c/a/../B/1.wav", "/c/2.wav"]
    names = file_names(dict.fromkeys(files, True) | dict.fromkeys(["../x", "..", "音" * 99], False))
    assert len({str(it).lower() for it in names.values()}) == 8 and str(names["/c/2.wav"]) == "2.TextGrid"
    assert all(".." not in it.parts and len(it.name.encode()) < 255 for it in names.values())


def test_a_row_knows_where_in_its_file_it_starts(tmp_path):
    sound = np.random.default_rng(0).uniform(0.1, 0.5, 8000)
    soundfile.write(tmp_path / "a.wav", np.concatenate([0 * sound, sound, 0 * sound, sound]), 8000)
    recording = read_recording(tmp_path / "a.wav", 8000)
    assert [recording.placed(start, 0, 0)[1] for start in (0, 1.5, 2.5)] == [1, 1.5, 3]


def test_any_table_compiles_and_fits_the_page(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    labels = [
        "<b>x</b> & $_1^{~}\\ 100% #",
        '[a] *b* "c" !`',
        "Þórð łąka ő Русский 音 😀\n",
        "W" * 90,
        "India, Pakistan " * 9,
    ]
    sheets = {
        "odd_text": Sheet(
            "Of 音_1.", ["accent", "phone", "difference"], [[it, "ɑːɹ", "more like ð ɚ"] for it in labels]
        ),
        "wide": Sheet(
            "Wide.",
            ["accent", *(f"system_number_{n}" for n in range(20))],
            [["a", *["* 100.0 (99.1 to 100.0)"] * 20]] * 3,
        ),
        "long": Sheet("Long.", ["accent", "words"], [["a", "the (3 of 4; 10%), " * 5]] * 90),
    }
    body = "".join(f"{latex(sheet, name)}\\clearpage\n" for name, sheet in sheets.items())
    (tmp_path / "a.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "a"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0 and b"Overfull" not in done.stdout and b"too large" not in done.stdout
    assert (
        r"\newlabel{tab:odd-text}" in (tmp_path / "a.aux").read_text(errors="replace") and r"{ɑ}{A}" in body
    )
