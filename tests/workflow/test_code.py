"""Code digests follow what a function does."""

import pytest

from accent.workflow import code

FILES = {
    "__init__.py": "",
    "step.py": '''"""A step."""
import numpy as np
from . import tools
from .sizes import SIZE as LIMIT

def run(rows):
    """Runs."""
    from sample.late import finish  # only when needed
    log.info("Starting on %d rows", len(rows))
    if len(rows) > LIMIT:
        raise ValueError("too many rows")
    return finish(tools.double(np.array(rows)))

def other():
    return 1
''',
    "sizes.py": "BASE = 10\nSIZE = 2 * BASE\nUNUSED = 3\n",
    "tools.py": "def double(x):\n    return 2 * x\n",
    "late.py": "def finish(x):\n    return x + 5\n",
}


@pytest.fixture
def version(tmp_path, monkeypatch):
    (tmp_path / "sample").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    code._source.cache_clear()

    def of(old="", new=""):
        assert any(old in text for text in FILES.values())
        for name, text in FILES.items():
            (tmp_path / "sample" / name).write_text(text.replace(old, new))
        digests = code.Code(tmp_path / "cache.json", "")
        found = digests.version("sample.step:run")
        digests.save()
        return found

    return of


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("Runs.", "Does the work.", False),
        ("only when needed", "late", False),
        ("too many rows", "that is too much", False),
        ("Starting on", "Beginning with", False),
        ("return x + 5", "return (\n        x + 5\n    )", False),
        ("UNUSED = 3", "UNUSED = 4", False),
        ("return 1", "return 2", False),
        ("BASE = 10", "BASE = 11", True),
        ("2 * x", "3 * x", True),
        ("x + 5", "x + 6", True),
        ("> LIMIT", ">= LIMIT", True),
        ("ValueError", "KeyError", True),
        ("UNUSED = 3", "set_up()", True),
    ],
)
def test_only_a_change_of_meaning_counts(version, old, new, changes):
    assert (version() != version(old, new)) == changes


@pytest.mark.parametrize(("library", "changes"), [("numpy", True), ("scikit-learn", False)])
def test_so_does_the_version_of_a_library_that_is_reached(version, monkeypatch, library, changes):
    before, real = version(), code.library_version
    monkeypatch.setattr(code, "library_version", lambda name: "99" if name == library else real(name))
    assert (version() != before) == changes


def test_the_back_ends_reach_scikit_learn(tmp_path, monkeypatch):
    def digest():
        return code.Code(tmp_path / "cache.json", "").version("accent.workflow.steps.backends:classify")

    before, real = digest(), code.library_version
    monkeypatch.setattr(code, "library_version", lambda name: "99" if name == "scikit-learn" else real(name))
    assert digest() != before
