import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import accent, real_data

from accent.cli.score import FILES, name_systems
from accent.errors import AccentError
from accent.report.findings import Findings

PAGE = Path(__file__).parents[2] / "docs/score.md"


def test_the_example_in_the_manual_prints_what_it_says(tmp_path):
    commands, printed = re.findall(r"```(?:sh|text)\n(.*?)```", PAGE.read_text(), re.S)[:2]
    script = f'accent() {{ "$0" -X importtime -m accent "$@"; }}\n{commands}'
    done = subprocess.run(
        ["bash", "-ec", script, sys.executable], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert " ".join(printed.split()) in " ".join(done.stdout.split())
    assert {path.name for path in (tmp_path / "scored/results").glob("[!.]*")} == set(FILES)
    assert not re.search(r"\| +(torch|accent\.(kaldi|acoustic|identification))\b", done.stderr)


def test_users_text_stays_text(tmp_path):
    (tmp_path / "m.tsv").write_text(
        "id\tspeaker\taccent\ttext\n<i>\t<b>\t=$x_{<u>}$\tone cat\n2\tb\t学\tthe end\n"
    )
    (tmp_path / "h.txt").write_text("<i> dog\n")
    accent("score", "m.tsv", "../<s>{0}=h.txt", "--by", "speaker", cwd=tmp_path)
    assert not re.search("<[ius]>|<td><b>", (tmp_path / "results/report.html").read_text())
    assert "\t'=$x" in (tmp_path / "results/wer.tsv").read_text()
    assert {path.name for path in tmp_path.iterdir()} == {"m.tsv", "h.txt", "results"}


def test_systems_are_named_apart():
    assert list(name_systems(["a/text", "b/text", "c/v3.1.tsv", "mine=d.tsv"])) == ["a", "b", "v3.1", "mine"]
    for arguments in (["a=x", "a=y"], ["reference.txt"]):
        with pytest.raises(AccentError, match="called"):
            name_systems(arguments)


def test_the_artie_bias_corpus_shows_its_gap(tmp_path):
    folder = real_data("artie")
    expected = {
        "US": [25.1, 18.6, 29.7, 29.1],
        "GB": [32.7, 29.0, 29.1, 38.6],
        "IN": [59.1, 65.5, 71.7, 37.2],
    }
    systems = [f"{name}={folder}/google-en-{name}.tsv" for name in expected]
    shown = accent("score", folder / "artie-bias-corpus.tsv", *systems, "-d", tmp_path).stdout
    run = Findings((tmp_path / "results").iterdir())
    for name, by_jiwer in expected.items():
        wer = {row["accent"]: float(row["wer"]) for row in run.table("wer", condition=name)}
        assert [wer[it] for it in ("all", "us", "england", "indian")] == pytest.approx(by_jiwer, abs=0.5)
    assert "worse on indian" in shown.splitlines()[0]
