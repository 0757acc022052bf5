import pytest
import soxr

from accent.corpus import audio, espeak
from accent.corpus.table import Speech


@pytest.fixture(scope="session")
def tiny():
    name = "openai/whisper-tiny"
    try:
        pytest.importorskip("transformers").utils.cached_file(name, "model.safetensors")
    except OSError:
        pytest.skip(f"{name} cannot be downloaded")
    return name


@pytest.fixture(scope="session")
def stored(tiny, tmp_path_factory):
    from accent.recognition.neural.store import fetch

    folder = tmp_path_factory.mktemp("whisper")
    fetch(tiny, folder)
    return folder


@pytest.fixture(scope="session")
def whisper(stored):
    from accent.recognition.neural.whisper import Whisper

    return Whisper(stored)


@pytest.fixture(scope="session")
def say():
    def say(words, text="", rate=16000, pitch=50):
        wave = soxr.resample(espeak.synthesise(words, "en-us", speed=150, pitch=pitch), espeak.RATE, rate)
        return Speech(audio.finish(wave, rate), rate, text)

    return say
