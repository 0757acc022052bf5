"""What many tests need: running the real workflow, and finding real speech."""

import contextlib
import functools
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soxr
import yaml

from accent.corpus import espeak
from accent.corpus.audio import read_recording
from accent.corpus.detector import detector
from accent.corpus.table import Speech
from accent.identification.scores import answers


def accent(*arguments, check=True, **options):
    command = [sys.executable, "-m", "accent", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def run_workflow(folder, config, *arguments, cores=2, check=True):
    """Run a config (a dict) with `folder` as the working directory."""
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


def predicted(table):
    """The accent that a `ScoreTable` names for each row, or none."""
    return np.append(table.accents, "")[answers(table.scores)]


def score(classifier, speech, threads=1):
    """A loaded family's headline scores, as a run finds them."""
    heard = [one._replace(spans=detector().spans(one.samples, one.rate)) for one in speech]
    return next(iter(classifier.classify(classifier.observe(heard, threads)).values()))


@functools.cache
def spoken(text, rate=8000, voice="en-us"):
    """Synthetic speech without the silence at either end, with its peak at 0.5."""
    wave = np.trim_zeros(espeak.synthesise(text, voice))
    wave = soxr.resample(wave, espeak.RATE, rate)
    return wave / np.abs(wave).max() / 2


def tune(seconds, seed=0, rate=8000):
    """Plucked notes with overtones."""
    chance, times = np.random.default_rng(seed), np.arange(rate // 4) / rate
    pitches = 110 * 2 ** (chance.integers(0, 24, int(4 * seconds)) / 12)
    notes = [sum(np.sin(2 * np.pi * pitch * n * times) / n for n in range(1, 9)) for pitch in pitches]
    return np.concatenate([note * np.exp(-6 * times) for note in notes]) / 4


def on_terminal(*arguments, **options):
    """What the command shows on a terminal, less its colours and cursor movements."""
    screen, terminal = pty.openpty()
    command, shown = [sys.executable, "-m", "accent", *map(str, arguments)], b""
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment, **options
    ):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while part := os.read(screen, 65536):
                shown += part
    os.close(screen)
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.decode())
