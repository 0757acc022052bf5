import shutil

import experiment
import pytest
from manual import follow


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    experiment.write_corpus(folder)
    return folder


@pytest.fixture(scope="session")
def finished(recordings, tmp_path_factory):
    """One whole run, as the manual describes it. Its folder's name is as awkward as a name can be."""
    folder = shutil.copytree(
        recordings, tmp_path_factory.mktemp("finished") / 'it\'s a "run" | $HOME, {x} ü 音'
    )
    (folder / "stdout").write_text(follow("papers.md", folder, experiment.BOTH_PAPERS)[0])
    return folder


@pytest.fixture
def corpus(recordings, tmp_path):
    """A folder with the same recordings, and no work done."""
    return shutil.copytree(recordings, tmp_path, dirs_exist_ok=True)
