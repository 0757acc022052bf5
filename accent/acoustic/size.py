"""How large a baseline is, which planning needs to know before it is trained."""

import math


def model_size(frames: int, states: int | None, gaussians_per_state: int | None) -> tuple[int, int]:
    """Tied states and Gaussians in all. Five hours of speech get about 2,000 states of 5 Gaussians."""
    states = states or round(1.45 * math.sqrt(frames))
    return states, states * (gaussians_per_state or min(max(round(frames / states / 190), 2), 16))
