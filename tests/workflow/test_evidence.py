"""The report in a browser, and the tokens and TextGrids behind it."""

import numpy as np
import pytest
import soundfile
from praatio import textgrid
from support import accent, on_terminal

from accent.corpus.text import normalise
from accent.tsv import read_tsv


def test_audio_plays_and_the_speakers_sort_and_filter(finished, browse):
    page = browse(finished / "results/report.html")
    assert "holds clips" in page.locator("p").first.inner_text()
    for place, least, most in (("#speaker-table", 2.5, 3.3), (".finding", 0.2, 2)):
        page.locator(f"{place} .play").first.click()
        page.wait_for_function(f"document.querySelector('{place} audio').currentTime > 0.1")
        assert least < page.evaluate(f"document.querySelector('{place} audio').duration") < most
    names = page.locator(".finding").first.locator(".play").all_inner_texts()
    assert len(set(names)) > 1

    def column(number):
        return page.locator(f"#speaker-table tbody tr:visible td:nth-child({number})").all_inner_texts()

    page.get_by_role("button", name="word error, %").click()
    assert (errors := list(map(float, column(6)))) == sorted(errors) and len(set(errors)) > 3
    page.get_by_role("button", name="word error, %").click()
    assert list(map(float, column(6))) == errors[::-1]
    page.get_by_label("Search the speakers").fill("Scottish3")
    assert column(2) == ["scottish3"]
    links = page.locator("nav a").all()
    assert len(links) == page.locator("h2").count() and all(
        page.locator(it.get_attribute("href")).count() for it in links
    )


def test_the_page_fits_a_phone(finished, browse):
    page = browse(finished / "results/report.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_tokens_and_textgrids_lie_on_the_recordings_own_speech(finished):
    tokens = read_tsv(finished / "results/tokens.tsv")
    for row in read_tsv(finished / "manifest.tsv")[::5]:
        grid = textgrid.openTextgrid(str(finished / f"results/textgrids/{row['speaker']}.TextGrid"), False)
        wave, rate = soundfile.read(finished / row["path"])
        assert grid.maxTimestamp == pytest.approx(len(wave) / rate, abs=1e-3)
        assert [it.label for it in grid.getTier("words").entries] == normalise(row["text"])
        own = [it for it in tokens if it["id"] == row["path"]]
        assert [(float(it["start"]), it["phone"]) for it in own] == [
            (it.start, it.label) for it in grid.getTier("phones").entries
        ]
        vowels = [
            wave[int(float(it["start"]) * rate) : int(float(it["end"]) * rate)] for it in own if it["f1"]
        ]
        assert np.concatenate(vowels).std() > 1.1 * wave.std()
    vowels = {
        row["phone"]: row for row in read_tsv(finished / "results/vowels.tsv") if row["accent"] == "received"
    }
    assert float(vowels["iː"]["f2"]) > 1 and float(vowels["iː"]["f1"]) < -0.5 < 0.3 < float(vowels["a"]["f1"])


def test_a_terminal_gets_live_lines_and_verbose_gets_snakemakes_own(finished):
    arguments = ["run", finished / "config.yaml", "-d", finished, "--force", "work/data/native.none"]
    assert "native.none" in (done := accent(*arguments, check=False)).stderr and done.returncode
    arguments[-1] = "work/data/baseline/utterances.json"
    shown = on_terminal(*arguments)
    assert "% done" in shown and "Reading the recordings" in shown and "jobid" not in shown
    assert "rule write_table:" in accent(*arguments, "--verbose").stderr
