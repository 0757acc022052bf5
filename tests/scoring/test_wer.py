import re
import shutil
import subprocess

import numpy as np
import pytest

from accent.scoring import wer
from accent.scoring.formats import plain_id, write_transcripts
from accent.scoring.wer import GAP, align, count, line_up


def test_alignments_agree_with_sclite(tmp_path):
    if not shutil.which("sctk"):
        pytest.skip("sclite, from the sctk package, is not installed")
    random = np.random.default_rng(0)
    words = ["a", "b", "don't", "café", "6"]
    names = [plain_id(f"take (1)/{number}") for number in range(400)]
    said = {name: random.choice(words, random.integers(1, 12)).tolist() for name in names}
    heard = {name: random.choice(words, random.integers(0, 12)).tolist() for name in names}
    for stem, transcripts in (("ref", said), ("hyp", heard)):
        texts = {name: " ".join(own) for name, own in transcripts.items()}
        write_transcripts(tmp_path / stem, texts, ["s"] * len(names), "lab")
    command = "sctk sclite -r ref.trn trn -h hyp.trn trn -i rm -o pra stdout"
    report = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    theirs = [list(map(int, line.split())) for line in re.findall(r"Scores: \(#C #S #D #I\)(.*)", report)]
    lined = align(said.values(), heard.values())
    assert theirs == lined.counts().tolist()
    for side, label in enumerate(["REF", "HYP"]):
        rows = [
            re.sub(r"\*+", GAP, row).lower().split() for row in re.findall(f"^{label}:(.*)", report, re.M)
        ]
        assert rows == [[pair[side] for pair in lined.pairs(at)] for at in range(len(names))]


@pytest.mark.parametrize("cells", [50, wer.CELLS])
def test_an_utterance_is_lined_up_alike_in_any_company(monkeypatch, cells):
    monkeypatch.setattr(wer, "CELLS", cells)
    random = np.random.default_rng(1)
    said, heard = (
        [random.choice(list("abc"), size).tolist() for size in random.integers(0, 25, 100)] for _ in "12"
    )
    lined = align([*said, []], [*heard, []])
    for at, texts in enumerate(zip([*said, []], [*heard, []], strict=True)):
        pairs = lined.pairs(at)
        assert pairs == line_up(*texts) and count(pairs).tolist() == lined.counts()[at].tolist()
        assert tuple([pair[side] for pair in pairs if pair[side] != GAP] for side in (0, 1)) == texts


def test_an_mlf_quotes_words_that_htk_would_take_for_times(tmp_path):
    write_transcripts(tmp_path / "v3.1", {"a%20b": "6 spoons"}, ["s"], "rec")
    assert (tmp_path / "v3.1.mlf").read_text() == '#!MLF!#\n"*/a%20b.rec"\n"6"\nspoons\n.\n'
    assert (tmp_path / "v3.1.txt").read_text() == "a%20b 6 spoons\n"
