import re
import shutil
import subprocess

import numpy as np
import pytest

from accent.corpus.table import Table
from accent.scoring.formats import hresults, plain_id, write_transcripts
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.results import comparison_rows, condition_row, score, wer_rows
from accent.scoring.wer import COUNTS, count, line_up


def test_counts_agree_with_sclite(tmp_path):
    if not shutil.which("sctk"):
        pytest.skip("sclite, from the sctk package, is not installed")
    random = np.random.default_rng(0)
    words = ["a", "b", "don't", "café", "6"]
    names = [plain_id(f"take (1)/{number}") for number in range(400)]
    said = {name: random.choice(words, random.integers(1, 12)).tolist() for name in names}
    heard = {name: random.choice(words, random.integers(0, 12)).tolist() for name in names}
    for stem, transcripts in (("ref", said), ("hyp", heard)):
        write_transcripts(tmp_path / stem, transcripts, dict.fromkeys(names, "s"), "lab")
    command = "sctk sclite -r ref.trn trn -h hyp.trn trn -i rm -o pra stdout"
    report = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    theirs = [list(map(int, line.split())) for line in re.findall(r"Scores: \(#C #S #D #I\)(.*)", report)]
    assert theirs == [count(line_up(said[name], heard[name])).tolist() for name in names]


def test_errors_are_pooled_over_words_and_a_failed_decode_deletes_them():
    said = {"1": "A.", "2": "a b c", "3": "a b c d"}
    columns = {"speaker_key": ["s", "s", "t"], "accent": ["x", "x", "y"], "text": list(said.values())}
    table = Table({"key": list(said)} | columns)
    plain = score(Hypotheses("B0", "", {"1": "b", "2": "a b c", "3": None}), table)
    # Its references come in another order, which must not matter: speakers are paired by key.
    perfect = score(Hypotheses("S0", "", said, baseline="B0"), table.find(["3", "1", "2"]))
    assert list(wer_rows(plain, 0)) == [
        ["B0", "all", 8, 5, 62.5, 25, 100],
        ["B0", "x", 4, 1, 25, 25, 25],
        ["B0", "y", 4, 4, 100, 100, 100],
    ]
    assert condition_row(plain, plain)[4:] == [1, 4, 0, 1, 0]
    assert list(comparison_rows([plain, perfect], 0)) == [["S0", "B0", -62.5, -100, -25, 0.5]]
    assert hresults("B0", plain.counts[list(COUNTS)].to_numpy()).splitlines()[1:] == [
        "SENT: %Correct=33.33 [H=1, S=2, N=3]",
        "WORD: %Corr=37.50, Acc=37.50 [H=3, D=4, S=1, I=0, N=8]",
    ]


def test_an_mlf_quotes_words_that_htk_would_take_for_times(tmp_path):
    write_transcripts(tmp_path / "B0", {"a%20b": ["6", "spoons"]}, {"a%20b": "s"}, "rec")
    assert (tmp_path / "B0.mlf").read_text() == '#!MLF!#\n"*/a%20b.rec"\n"6"\nspoons\n.\n'
    assert (tmp_path / "B0.txt").read_text() == "a%20b 6 spoons\n"
