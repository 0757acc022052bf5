"""Where a format-1 model differs: what its index lists, and how it measures speech with no detector."""

from typing import Any

import numpy as np

from accent.corpus.pauses import whole_frames

FRAME_SECONDS = 0.03
ABOVE_FLOOR = 4  # 6 dB


def contents(chunk_seconds: float | None, **rest: Any) -> dict[str, Any]:
    piece_length = (1.5 * chunk_seconds, chunk_seconds) if chunk_seconds else (120, 30)
    return rest | {"piece_length": piece_length, "recognisers": ["kaldi"] * ("asr" in rest["parts"])}


def speech_seconds(samples: np.ndarray, rate: int) -> float:
    """The time that stands clear of the recording's own noise floor."""
    frames = whole_frames(samples, round(FRAME_SECONDS * rate)).astype(np.float32)
    power = np.diff(frames, axis=1).var(axis=1)  # the difference keeps rumble from passing for speech
    power = power[power > 4]  # dithered digital silence is no floor
    return FRAME_SECONDS * int((power > ABOVE_FLOOR * np.quantile(power, 0.05)).sum()) if len(power) else 0.0
