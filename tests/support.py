"""What many tests need: running the real workflow, and finding real speech."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from accent.corpus.audio import read_recording
from accent.corpus.table import Speech


def accent(*arguments, check=True, **options):
    command = [sys.executable, "-m", "accent", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def run_workflow(folder, config, *arguments, cores=2, check=True):
    """Run a config (a dict) with `folder` as the working directory."""
    if os.environ.get("ACCENT_TEST_QUICK") and "--dry-run" not in arguments:
        pytest.skip("ACCENT_TEST_QUICK leaves out most whole runs")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return accent(
        "run", folder / "config.yaml", "--directory", folder, "--cores", cores, *arguments, check=check
    )


def real_data(name):
    """A file or folder under `ACCENT_TEST_DATA`. The test is skipped without it."""
    path = Path(os.environ.get("ACCENT_TEST_DATA", "/nonexistent"), name)
    if not path.exists():
        pytest.skip(f"ACCENT_TEST_DATA has no {name}")
    return path.resolve()


def read_speech(path, rate, text=""):
    """A whole file, exactly as the workflow converts it."""
    return Speech(read_recording(path, rate).speech(), rate, text)
