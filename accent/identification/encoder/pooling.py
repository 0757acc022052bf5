"""From a wave to the mean and deviation of each of the encoder's upper layers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import soxr

from accent.parallel import ordered_map

if TYPE_CHECKING:
    from accent.acoustic.network import Network


@dataclass(frozen=True)
class Pooling:
    window_seconds: int = 10  # as accurate as Whisper's own 30, and attention costs a third as much
    shortest_seconds: float = 0.5
    speech_range: float = 1e-3  # frames 30 dB under the loud ones are pauses
    lowest_thirds: int = 1  # of the layers are left out, since they tell more of the voice and the room

    def layers(self, network: "Network") -> list[int]:
        depth = network.network.config.num_hidden_layers
        return list(range(self.lowest_thirds * depth // 3 + 1, depth + 1))

    def embed(
        self, network: "Network", waves: Iterable[tuple[np.ndarray, int]], threads: int = 1
    ) -> Iterator[np.ndarray]:
        """(layers, 2 width) for each pair of 16-bit samples and rate."""
        return ordered_map(lambda wave: self._embed(network, *wave), waves, threads)

    def _embed(self, network: "Network", samples: np.ndarray, rate: int) -> np.ndarray:
        import torch

        wanted, layers = network.extractor.sampling_rate, self.layers(network)
        wave = soxr.resample(samples.astype(np.float32) / 32768, rate, wanted)
        wave = np.pad(wave, (0, max(0, int(self.shortest_seconds * wanted) - len(wave))))
        threshold = self.speech_range * np.quantile(_power(wave, len(wave) * 50 // wanted), 0.95)
        frames, sums = 0, np.zeros((2, len(layers), network.network.config.hidden_size))
        for window in np.array_split(wave, -(-len(wave) // (self.window_seconds * wanted))):
            hidden = network.hidden(window, layers)
            speech = torch.from_numpy(_power(window, hidden.shape[1]) >= threshold).to(network.device)
            # A few frames have huge activations, which would otherwise decide the deviations.
            hidden = torch.nn.functional.layer_norm(hidden[:, speech].float(), hidden.shape[-1:])
            frames += hidden.shape[1]
            sums += torch.stack([hidden.sum(1), hidden.square().sum(1)]).cpu().numpy()
        mean, square = sums / max(frames, 1)
        return np.hstack([mean, np.sqrt(np.maximum(square - mean**2, 0))]).astype(np.float16)


POOLING = Pooling()


def _power(wave: np.ndarray, frames: int) -> np.ndarray:
    starts = np.arange(frames) * len(wave) // frames
    return np.add.reduceat(wave**2, starts) * frames / len(wave)
