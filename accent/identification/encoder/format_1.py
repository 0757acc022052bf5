"""How the encoder of a format-1 model pools: the mean and deviation of the states over a whole recording."""

from typing import Any

import numpy as np
import soxr

from accent.corpus.table import Speech
from accent.identification.encoder.pooling import Embedding, power

WINDOW_SECONDS, SHORTEST_SECONDS, SPEECH_RANGE = 10, 0.5, 1e-3


def embed(network: Any, speech: Speech) -> Embedding:
    import torch

    rate, layers = network.rate, range(network.depth // 3 + 1, network.depth + 1)
    wave = soxr.resample(speech.samples.astype(np.float32) / 32768, speech.rate, rate)
    wave = np.pad(wave, (0, max(0, int(SHORTEST_SECONDS * rate) - len(wave))))
    threshold, frames, sums = (
        SPEECH_RANGE * np.quantile(power(wave, len(wave) * 50 // rate), 0.95),
        0,
        np.zeros(1),
    )
    for window in np.array_split(wave, -(-len(wave) // (WINDOW_SECONDS * rate))):
        with torch.inference_mode():
            found = network.run(window, network.depth)
            hidden = torch.stack([found[layer][0] for layer in layers]).cpu()
            hidden = torch.layer_norm(
                hidden[:, power(window, hidden.shape[1]) >= threshold], hidden.shape[-1:]
            )
        frames, sums = (
            frames + hidden.shape[1],
            sums + torch.stack([hidden.sum(1), hidden.square().sum(1)]).numpy(),
        )
    mean, square = sums / max(frames, 1)
    return Embedding(np.hstack([mean, np.sqrt(np.maximum(square - mean**2, 0))]).astype(np.float16), 0.0)
