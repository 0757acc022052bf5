"""Short copies of a row as other voices, rooms and microphones would give it. No other row goes in."""

import zlib
from collections.abc import Iterator

import numpy as np
import soxr

SECONDS = (2.0, 5.0)
LOG_SPEED = 0.12
REVERBERATION_SECONDS = (0.2, 0.9)
SIGNAL_DECIBELS = (5.0, 20.0)  # above the noise
REVERBERANT, NOISY, BABBLING = 0.5, 0.65, 0.6  # shares of the copies; the last, of the noisy ones
COLOUR_DECIBELS = 4.0


def _faster(wave: np.ndarray, log_speed: float) -> np.ndarray:
    return soxr.resample(wave, np.exp(log_speed), 1, "LQ")


def convolved(wave: np.ndarray, response: np.ndarray) -> np.ndarray:
    """As long as the wave. SciPy's own would take longer to import than this takes to run."""
    least = len(wave) + len(response)
    step = 1 << max(0, least.bit_length() - 3)  # so that the size has small factors only
    size = -(-least // step) * step
    spectra = [np.fft.rfft(it.astype(np.float32), size) for it in (wave, response)]
    return np.fft.irfft(spectra[0] * spectra[1], size)[: len(wave)]


def _reverberant(wave: np.ndarray, rate: int, chance: np.random.Generator) -> np.ndarray:
    times = np.arange(round(REVERBERATION_SECONDS[1] * rate)) / rate
    response = chance.standard_normal(len(times)) * 10 ** (
        -3 * times / chance.uniform(*REVERBERATION_SECONDS)
    )
    response *= 10 ** (chance.uniform(-8, 8) / 20) / np.linalg.norm(response)
    response[0] = 1
    return convolved(wave, response)


def _coloured(wave: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """With `gains` at even steps from no frequency to the highest."""
    spectrum = np.fft.rfft(wave, size := 1 << len(wave).bit_length())
    return np.fft.irfft(
        spectrum * np.interp(np.linspace(0, len(gains) - 1, len(spectrum)), range(len(gains)), gains), size
    )[: len(wave)]


def _noise(row: np.ndarray, length: int, chance: np.random.Generator) -> np.ndarray:
    if chance.random() > BABBLING:
        return _coloured(chance.standard_normal(length), np.arange(1, 100) ** -chance.random())
    talkers = (np.roll(row, chance.integers(len(row)))[: 2 * length] for _ in range(chance.integers(3, 8)))
    voices = (_faster(it, chance.uniform(-2, 2) * LOG_SPEED)[:: chance.choice([-1, 1])] for it in talkers)
    return np.sum([np.resize(voice, length) for voice in voices], axis=0)


def copies(samples: np.ndarray, rate: int, seed: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Windows that follow one another, each with its place in the row and its float samples."""
    row, chance, start = (
        samples.astype(np.float32),
        np.random.default_rng([seed, zlib.crc32(samples.tobytes())]),
        0,
    )
    while start < max(1, len(row) - rate):
        place = slice(start, start := start + round(chance.uniform(*SECONDS) * rate))
        wave, kind = _faster(row[place], chance.uniform(-1, 1) * LOG_SPEED), chance.random()
        if kind < REVERBERANT:
            wave = _reverberant(wave, rate, chance)
        if kind > 1 - NOISY:
            noise = _noise(row, len(wave), chance)
            wave = wave + noise * wave.std() / (noise.std() + 1e-9) / 10 ** (
                chance.uniform(*SIGNAL_DECIBELS) / 20
            )
        yield place, _coloured(wave, 10 ** (chance.normal(0, COLOUR_DECIBELS, 6) / 20)).astype(np.float32)
