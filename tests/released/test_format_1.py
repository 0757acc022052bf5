"""A model that release 0.1.0 saved must open in every later one, and give the answers that it gave then.

The archive holds the model (every family and the recogniser, trained on synthetic speech, with a small
encoder of random weights), three new recordings, and `answers.json`. It is never made again.
Another processor rounds differently, which can turn a phone of a search, and the tolerances allow for that.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import read_speech, score

from accent.model import Model

pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    shutil.unpack_archive(Path(__file__).with_name("format-1.tar.xz"), folder)
    answers = json.loads((folder / "answers.json").read_text())
    return Model(folder / "model"), {folder / answer["file"]: answer for answer in answers}


def test_its_accents_are_as_they_were(stored):
    model, answers = stored
    said = {path: answer["said"] for path, answer in answers.items()}
    for name, transcripts in (("probabilities", {}), ("with_text", said)):
        for now in model.predict(*answers, transcripts=transcripts):
            assert now.probabilities == pytest.approx(answers[now.path][name], abs=0.03)


@pytest.mark.parametrize("family", ["ivector", "phonotactic", "aligned", "encoder"])
def test_each_family_scores_as_it_did(stored, family):
    model, answers = stored
    loaded = model.identifier.classifier(family)
    scores = score(loaded, [read_speech(path, 8000, answer["said"]) for path, answer in answers.items()])
    for now, answer in zip(scores, answers.values(), strict=True):
        assert np.exp(now) == pytest.approx(np.exp(answer["families"][family]), abs=0.03)


def test_its_words_are_as_they_were(stored):
    model, answers = stored
    assert [now.text for now in model.transcribe(*answers)] == [then["heard"] for then in answers.values()]
