import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import predicted, read_speech, score

from accent.corpus.table import Table
from accent.identification import families
from accent.identification.scores import load_scores
from accent.plugins import resolve

FAMILIES = ["phonotactic", "aligned"]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_moved_model_gives_the_test_rows_scores_from_raw_speech(fold, tmp_path, family):
    scores = load_scores(fold / f"work/{family}/0/scores.npz")[0]
    table = Table.load(fold / "work/data/corpus/utterances.json")
    rows = table.find(scores.keys[scores.is_test])
    speech = [
        read_speech(fold / name, 8000, text) for name, text in zip(rows["id"], rows["text"], strict=True)
    ]
    moved = shutil.copytree(fold / f"work/{family}/0/model", tmp_path / "it's | a, {model}")
    scorer = resolve(families.family(family).load)(moved)
    np.testing.assert_allclose(score(scorer, speech, threads=2), scores.scores[scores.is_test], atol=1e-3)
    np.testing.assert_allclose(score(scorer, speech[-1:]), scores.scores[scores.is_test][-1:], atol=1e-3)
    assert np.mean(predicted(scores) == table.find(scores.keys)["accent"]) > 0.4


def test_loading_imports_nothing_slow(fold):
    code = "import sys, pathlib, accent.model\nfrom accent.identification.families import family\n"
    code += "from accent.plugins import resolve\n"
    code += "".join(f"resolve(family('{f}').load)(pathlib.Path('work/{f}/0/model'))\n" for f in FAMILIES)
    code += "print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=fold, capture_output=True, text=True, check=True)
    assert not {"pandas", "sklearn", "scipy", "torch"} & set(done.stdout.split())
