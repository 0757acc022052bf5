import zlib

import numpy as np
import pytest
import soundfile
from support import spoken

from accent.config import validate
from accent.corpus.planning import plan_datasets


def _sound(seconds=0.6, rate=16000, seed=0):
    """Noise on the 16-bit grid with no zero in it, so that every lossless format holds the same samples."""
    return (np.random.default_rng(seed).integers(-3000, 3000, int(seconds * rate)) * 2 + 1) / 32768


@pytest.fixture(scope="session")
def sound():
    return _sound


@pytest.fixture(scope="session")
def put():
    """Write text, or else a recording that differs from every other."""

    def write(path, text=None, seconds=0.6, rate=16000):
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            noise = _sound(seconds, rate, zlib.crc32(str(path).encode()))
            soundfile.write(path, np.resize(spoken("hello there", rate), len(noise)) + noise / 50, rate)
        else:
            path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture
def people(tmp_path, put):
    """Manifest rows, with their audio, for two accents of six speakers."""
    rows = [
        {"path": f"{accent}{n}.wav", "speaker": f"{accent}{n}", "accent": accent, "gender": "fm"[n % 2]}
        for accent in ("north", "south")
        for n in range(6)
    ]
    for row in rows:
        put(tmp_path / row["path"])
    return rows


@pytest.fixture
def manifest(tmp_path, put):
    def write(rows, name="manifest.tsv"):
        header = list(dict.fromkeys(name for row in rows for name in row))
        lines = [header, *([str(row.get(name, "")) for name in header] for row in rows)]
        return put(tmp_path / name, "".join("\t".join(line) + "\n" for line in lines))

    return write


@pytest.fixture
def planned(tmp_path, manifest):
    """Plan an experiment on manifest rows, and give its datasets and rate."""

    def plan(rows, corpus=None, **config):
        config["corpus"] = {"path": str(manifest(rows)), **(corpus or {})}
        return plan_datasets(validate(config, tmp_path / "config.yaml"))

    return plan
