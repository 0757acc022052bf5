import pytest
from experiment import BOTH_PAPERS, edit_manifest, write_corpus
from support import run_workflow

SPOILED = {"american0": "", "scottish0": "777777 " * 20}


@pytest.fixture(scope="session")
def fold(tmp_path_factory):
    """The folder in which fold 0 of the phonotactic and aligned families has run."""
    folder = tmp_path_factory.mktemp("families")
    write_corpus(folder)
    edit_manifest(folder, lambda rows: [r | {"text": SPOILED.get(r["speaker"], r["text"])} for r in rows])
    targets = [
        "check",
        "work/phonotactic/0/scores.npz",
        "work/aligned/0/scores.npz",
        "results/distinctive.tsv",
    ]
    run_workflow(folder, BOTH_PAPERS | {"inner_folds": 4}, *targets)
    return folder
