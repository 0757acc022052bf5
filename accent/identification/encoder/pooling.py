"""From speech to a vector for each of some of the encoder's layers, and for each few seconds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soxr

from accent.corpus import noisy
from accent.corpus.spans import seconds_of, spoken_part
from accent.corpus.table import Speech
from accent.files import read_json


class Embedding(NamedTuple):
    layers: np.ndarray  # (layers, dimensions), float16
    seconds: float  # of speech


Stretches = list[tuple[float, float, np.ndarray]]  # of a window: from and to which second, and the layers


def load_network(folder: Path, floats: bool = False) -> Any:
    if read_json(folder / "config.json")["model_type"] != "whisper":
        from accent.acoustic.network import Network

        return Network(folder)
    from accent.acoustic.precision import fastest_float, fastest_precision
    from accent.acoustic.whisper import whisper_encoder

    return whisper_encoder(folder, fastest_float() if floats else fastest_precision())


def power(wave: np.ndarray, frames: int) -> np.ndarray:
    return np.add.reduceat(wave**2, np.arange(frames) * len(wave) // frames) * frames / len(wave)


def joined(parts: list[Embedding]) -> Embedding:
    seconds = np.array([part.seconds for part in parts])
    mean = np.average(np.array([part.layers for part in parts], np.float32), 0, seconds + 1e-6)
    return Embedding(mean.astype(np.float16), float(seconds.sum()))


@dataclass(frozen=True)
class Pooling:
    window_seconds: int = 10  # as accurate as Whisper's own 30, and attention costs a third as much
    least_window_seconds: float = 3.0  # a shorter rest joins the window before it
    stretch_seconds: float = 3.3
    shortest_seconds: float = 0.5
    level: float = 0.05  # the root mean square of each window
    speech_range: float = 1e-3  # frames 30 dB under the loud ones are pauses
    # Shares of the depth. Lower layers tell more of the voice and the room, and higher ones of the words.
    depths: tuple[float, float] = (1 / 2, 3 / 4)
    most_layers: int = 4

    def layers(self, network: Any) -> list[int]:
        spread = np.linspace(*self.depths, self.most_layers) * network.depth
        return sorted({max(1, round(layer)) for layer in spread.tolist()})

    def stretches(self, network: Any, samples: np.ndarray, rate: int, count: int = 0) -> Stretches:
        """Of Whisper, the peak of each feed-forward unit: many answer to one way of saying one sound. Of
        other networks, the mean and deviation of the states."""
        import torch

        wave, layers = soxr.resample(samples.astype(np.float32), rate, network.rate), self.layers(network)
        wave *= self.level / (wave.std() + 1e-9)
        wave = np.pad(wave, (0, max(0, int(self.shortest_seconds * network.rate) - len(wave))))

        def pool(layer: tuple[Any, Any], frames: np.ndarray) -> Any:
            states, units = layer
            if units is not None:
                return units[frames].amax(0)
            return torch.cat(
                torch.std_mean(torch.layer_norm(states[frames], states.shape[1:]), 0, correction=0)
            )

        with torch.inference_mode():
            found = network.run(wave, layers[-1])
            energies, seconds = power(wave, len(found[0][0])), len(wave) / network.rate
            loud = np.flatnonzero(energies >= self.speech_range * np.quantile(energies, 0.95))
            parts = np.array_split(loud, count or max(1, round(seconds / self.stretch_seconds)))
            pooled = [
                torch.stack([pool(found[at], part) for at in layers]).half().cpu().numpy() for part in parts
            ]
        edges = [0, *(part[0] * seconds / len(energies) for part in parts[1:]), seconds]
        return [(*times, values) for times, values in zip(pairwise(edges), pooled, strict=True)]

    def parts(self, speech: Speech, stretches: Callable[[np.ndarray, int], Stretches]) -> list[Embedding]:
        """Windows are counted from the first speech, so the opening of a row has the row's first windows."""
        samples, rate, spans = speech.samples, speech.rate, speech.spoken_spans
        spoken, step = spoken_part(spans, len(samples), rate), self.window_seconds * rate
        edges = [
            spoken.start,
            *range(spoken.start + step, spoken.stop - int(self.least_window_seconds * rate), step),
        ]
        return [
            Embedding(values, seconds_of(spans, first / rate + start, first / rate + end))
            for first, last in pairwise([*edges, spoken.stop])
            if seconds_of(spans, first / rate, last / rate)
            for start, end, values in stretches(samples[first:last], rate)
        ]

    def noisy_parts(self, network: Any, speech: Speech, seed: int) -> Iterator[Embedding]:
        assert speech.spans is not None
        spoken, rate = spoken_part(speech.spans, len(speech.samples), speech.rate), speech.rate
        for place, wave in noisy.copies(speech.samples[spoken], rate, seed):
            seconds = seconds_of(
                speech.spans, *((spoken.start + at) / rate for at in (place.start, place.stop))
            )
            if seconds > len(wave) / rate / 4:
                yield Embedding(self.stretches(network, wave, rate, 1)[0][2], seconds)


POOLING = Pooling()
