import importlib
import shutil
import subprocess
import sys

import numpy as np
import pytest

from accent.corpus.audio import read_speech
from accent.corpus.table import Table
from accent.identification.scores import load_scores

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
    scorer = importlib.import_module(f"accent.identification.{family}.model").load(moved)
    np.testing.assert_allclose(scorer.score(speech, threads=2), scores.scores[scores.is_test], atol=1e-3)
    np.testing.assert_allclose(scorer.score(speech[-1:]), scores.scores[scores.is_test][-1:], atol=1e-3)
    assert scorer.score([]).shape == (0, 3)
    assert np.mean(scores.predicted == table.find(scores.keys)["accent"]) > 0.4


def test_loading_imports_nothing_slow(fold):
    loads = "".join(
        f"import accent.identification.{f}.model as m; m.load(Path('work/{f}/0/model')); " for f in FAMILIES
    )
    code = f"import sys; from pathlib import Path; {loads} print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=fold, capture_output=True, text=True, check=True)
    assert not {"pandas", "sklearn", "scipy", "torch"} & set(done.stdout.split())
