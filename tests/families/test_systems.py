import sys
from pathlib import Path

import numpy as np
import pytest

from accent.config import validate
from accent.corpus.table import Table
from accent.errors import AccentError
from accent.identification.families import choose_families

ASR = {"asr": {"baseline": {"corpus": {"loader": "demo", "native": True}}}}


def choose(config, texts):
    every = np.ones(4, bool)
    rows = Table({"text": texts.split(","), "fold": [0, 0, 1, 1], "train": every, "test": every})
    settings = validate({"corpus": {"loader": "demo"}} | config, Path("c.yaml"))
    return list(choose_families(settings, rows, ["0", "1"]))


@pytest.mark.parametrize(
    ("config", "texts", "expected"),
    [
        ({}, "a,b,c,d", ["ivector"]),
        (ASR, "a,b,c,d", ["ivector", "phonotactic", "aligned"]),
        (ASR, ",,,", ["ivector", "phonotactic"]),
        (ASR, "a,b,,", ["ivector", "phonotactic"]),
        (ASR | {"systems": ["aligned", "aligned"]}, "a,,c,", ["aligned"]),
    ],
)
def test_the_systems_are_those_that_can_run(config, texts, expected):
    assert choose(config, texts) == expected


@pytest.mark.parametrize(
    ("config", "texts", "message"),
    [
        ({"systems": ["phonotactic"]}, "a,b,c,d", "phonotactic needs a baseline recogniser"),
        (ASR | {"systems": ["aligned"]}, "a,b,,", "no training row of fold 0 has one"),
        ({"systems": ["encoder"]}, ",,,", r'pip install "\.\[encoder\]"'),
        ({"systems": ["xvector"]}, ",,,", '"xvector" is not among the families. Known: ivector, phon'),
        ({"encoder": {"model": "./nowhere"}}, ",,,", "encoder.model: there is no folder"),
    ],
)
def test_a_system_that_cannot_run_is_refused_with_the_remedy(monkeypatch, config, texts, message):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(AccentError, match=message):
        choose(config, texts)
