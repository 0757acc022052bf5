"""The first two formants of vowels, by linear prediction."""

import re

import numpy as np
import soxr

VOWEL_LETTERS = "aeiouyæɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏøœᵻᵿ"
ARPABET = re.compile("(A[AEHOWXY]|E[HRY]|I[HXY]|O[WY]|U[HW])[012]?")
FORMANT_SPACING = {"m": 1000, "f": 1100, "": 1050}  # Hz, by gender
WINDOW_SECONDS, PLACES = 0.025, (0.4, 0.5, 0.6)  # the median over these places in a vowel is taken
LOWEST, WIDEST = 180, 700  # Hz, of a formant and of its band


def is_vowel(phone: str) -> bool:
    """In the International Phonetic Alphabet or in ARPAbet, whose Y is a consonant."""
    return bool(ARPABET.fullmatch(phone.upper()) or (phone != "y" and set(phone) & set(VOWEL_LETTERS)))


def is_plain_vowel(phone: str) -> bool:
    """One that keeps its quality, so that its middle stands for it."""
    bare = phone.upper().strip("012ːˈˌ")
    return is_vowel(phone) and (bare not in ("AW", "AY", "OY") if ARPABET.fullmatch(bare) else len(bare) == 1)


def formants(samples: np.ndarray, rate: int, spans: np.ndarray, gender: str) -> np.ndarray:
    """(vowels, 2) in Hz, from (vowels, 2) starts and ends in seconds. NaN where two are not found."""
    low_rate = min(rate, 10 * FORMANT_SPACING[gender])
    wave = soxr.resample(samples.astype(np.float32), rate, low_rate)
    size, order = round(WINDOW_SECONDS * low_rate), 2 * round(low_rate / 2 / FORMANT_SPACING[gender])
    wave = np.pad(wave[1:] - 0.97 * wave[:-1], size).astype(float)
    middles = (spans[:, :1] + np.diff(spans) * PLACES).ravel() * low_rate
    frames = wave[
        np.minimum(middles.astype(int)[:, None] + size // 2 + np.arange(size), len(wave) - 1)
    ] * np.hamming(size)
    lags = np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * size)) ** 2)[:, : order + 1]
    lags[:, 0] = lags[:, 0] * (1 + 1e-9) + 1e-9
    companions = np.tile(np.eye(order, k=-1), (len(frames), 1, 1))
    toeplitz = lags[:, np.abs(np.arange(order) - np.arange(order)[:, None])]
    companions[:, 0] = np.linalg.solve(toeplitz, lags[:, 1:, None])[..., 0]
    poles = np.linalg.eigvals(companions)
    hertz, bands = np.angle(poles) * low_rate / (2 * np.pi), -np.log(np.abs(poles) + 1e-12) * low_rate / np.pi
    usable = (hertz > LOWEST) & (hertz < low_rate / 2 - 50) & (bands < WIDEST)
    lowest = np.sort(np.where(usable, hertz, np.inf))[:, :2].reshape(len(spans), len(PLACES), 2)
    found = np.median(lowest, axis=1)
    return np.where(np.isfinite(found).all(axis=1, keepdims=True), found, np.nan)
