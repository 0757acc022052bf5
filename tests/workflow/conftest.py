import fcntl
import os
import shutil
import subprocess
import sys

import experiment
import pytest
from support import run_workflow


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    # In a process of its own, because espeak-ng's samples depend on what it has said before.
    folder = tmp_path_factory.mktemp("recordings")
    subprocess.run([sys.executable, experiment.__file__, folder], check=True)
    return folder


@pytest.fixture(scope="session")
def finished(recordings, tmp_path_factory):
    """One whole run, shared by all test processes. Its folder's name is as awkward as a name can be."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = base / 'it\'s a "run" | $HOME, {x} ü 音'
    with (base / "finished.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "stdout").exists():
            shutil.copytree(recordings, folder, dirs_exist_ok=True)
            (folder / "stdout").write_text(run_workflow(folder, experiment.BOTH_PAPERS).stdout)
    return folder


@pytest.fixture
def corpus(recordings, tmp_path):
    """A folder with the same recordings, and no work done."""
    return shutil.copytree(recordings, tmp_path, dirs_exist_ok=True)
