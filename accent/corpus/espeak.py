"""espeak-ng as a library: pronunciations and synthetic voices. It has one global state, so use one thread."""

import ctypes
import functools
import os
import re

import espeakng_loader
import numpy as np

from accent.errors import AccentError

RATE = 22050
SYNCHRONOUS, DONT_EXIT, UTF8, IPA = 2, 0x8000, 1, 2
SPEED, VOLUME, PITCH, PITCH_RANGE = 1, 2, 3, 4
Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


class _Wanted(ctypes.Structure):
    """An `espeak_VOICE`, of which only the language is filled in."""

    _fields_ = (("name", ctypes.c_char_p), ("languages", ctypes.c_char_p), ("rest", ctypes.c_char * 32))


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    data = espeakng_loader.get_data_path()
    if library.espeak_Initialize(SYNCHRONOUS, 0, os.fsencode(data), DONT_EXIT) != RATE:
        raise AccentError(f"espeak-ng cannot read {data}. Install this package under a shorter path.")
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library


@functools.lru_cache(maxsize=1)  # loading a voice costs more than pronouncing a word
def _speaking(voice: str) -> ctypes.CDLL:
    library, name = _library(), voice.encode()
    if library.espeak_SetVoiceByName(name) and library.espeak_SetVoiceByProperties(
        ctypes.byref(_Wanted(languages=name))
    ):
        raise AccentError(f'espeak-ng has no voice "{voice}". Try en-us, en-gb or en-gb-scotland.')
    return library


def _unload() -> None:
    """The synthesiser carries its phases into the next utterance, and only a new load resets them."""
    library = _library()
    library.espeak_Terminate()
    ctypes.CDLL(None).dlclose(ctypes.c_void_p(library._handle))
    _library.cache_clear()
    _speaking.cache_clear()


def phonemes(text: str, voice: str) -> list[list[str]]:
    """The IPA phones of each spoken word. A stress mark goes with its vowel."""
    library = _speaking(voice)
    rest = ctypes.c_char_p(text.encode())
    clauses = []
    while rest.value:
        clauses.append(library.espeak_TextToPhonemes(ctypes.byref(rest), UTF8, IPA | ord("_") << 8).decode())
    said = re.sub(r"\([a-z-]+\)", "", " ".join(clauses))  # marks a switch of language
    return [phones for word in said.split() if (phones := [phone for phone in word.split("_") if phone])]


def synthesise(text: str, voice: str, speed: int = 175, pitch: int = 50, pitch_range: int = 50) -> np.ndarray:
    """Float samples at `RATE`. The same call always gives the same samples."""
    _unload()
    library, chunks = _speaking(voice), []

    @Callback
    def collect(samples: int | None, count: int, events: int) -> int:
        chunks.append(ctypes.string_at(samples, 2 * count) if samples else b"")
        return 0

    library.espeak_SetSynthCallback(collect)
    library.espeak_ng_SetRandSeed(ctypes.c_long(1))
    for parameter, value in ((SPEED, speed), (VOLUME, 60), (PITCH, pitch), (PITCH_RANGE, pitch_range)):
        library.espeak_SetParameter(parameter, value, 0)
    data = text.encode()
    if library.espeak_Synth(data, ctypes.c_size_t(len(data) + 1), 0, 1, 0, UTF8, None, None):
        raise AccentError(f'espeak-ng could not say "{text}".')
    return np.frombuffer(b"".join(chunks), np.int16).astype(np.float32) / 32768
