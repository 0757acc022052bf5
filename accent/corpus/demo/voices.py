"""A synthetic speaker in a room. Everything but the accent is drawn alike for all accents."""

import json
import random
import zlib

import numpy as np
import soxr

from accent.corpus.audio import Recording
from accent.corpus.espeak import RATE, synthesise
from accent.corpus.noisy import convolved

VARIANTS = {
    "f": ["f1", "f2", "f3", "f4", "f5", "linda", "steph", "belinda"],
    "m": ["m1", "m2", "m3", "m4", "m5", "m6", "m7", "m8"],
}


def _in_room(samples: np.ndarray, room: np.random.Generator, rate: int) -> np.ndarray:
    """Add a tail that dies away by 60 dB within the room's reverberation time."""
    length = int(room.uniform(0.1, 0.4) * rate)
    response = room.standard_normal(length) * np.logspace(0, -3, length)
    response *= room.uniform(0.1, 0.4) / np.linalg.norm(response)
    response[0] = 1
    return convolved(samples, response)


def record(_: str, recipe: str, rate: int) -> Recording:
    """`recipe` is a JSON list: speaker, gender, espeak-ng voice and text."""
    speaker, gender, voice, text = json.loads(recipe)
    traits = random.Random(speaker)
    said = synthesise(
        text,
        f"{voice}+{traits.choice(VARIANTS[gender])}",
        speed=traits.randint(150, 195),
        pitch=traits.randint(35, 65),
        pitch_range=traits.randint(35, 75),
    )
    # Playing it faster or slower stands in for a shorter or longer vocal tract.
    samples = np.pad(soxr.resample(said, RATE * traits.uniform(0.95, 1.05), rate), rate // 5)
    samples = _in_room(samples, np.random.default_rng(traits.getrandbits(32)), rate)
    noise = np.random.default_rng(zlib.crc32(recipe.encode())).standard_normal(len(samples))
    samples += noise * samples.std() * 10 ** (-traits.uniform(25, 40) / 20)
    samples *= traits.uniform(0.2, 0.8) / np.abs(samples).max()
    return Recording(samples.astype(np.float32)[:, None], rate, RATE, 0.0, len(samples) / rate)
