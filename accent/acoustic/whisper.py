"""Whisper's encoder on any length up to 30 s. The library's own insists on 30, and is slow to import."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from accent.acoustic.precision import Int8Linear, Precision, device_for
from accent.files import read_json

Layer = Callable[[Tensor], Tensor]


class Weights:
    """Layers from stored tensors. They take and give float32, whatever arithmetic they do."""

    def __init__(self, files: Iterable[Path], precision: Precision) -> None:
        self.stored = {name: values for file in files for name, values in load_file(file).items()}
        self.precision, self.device = precision, device_for(precision)
        self.dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32

    def floats(self, name: str) -> Tensor:
        return self.stored[name].to(self.device, torch.float32)

    def norm(self, name: str) -> Layer:
        weight, bias = self.floats(f"{name}.weight"), self.floats(f"{name}.bias")
        return lambda states: functional.layer_norm(states, weight.shape, weight, bias)

    def linear(self, *names: str) -> Layer:
        """Several side by side."""
        weights = [self.floats(f"{name}.weight") for name in names]
        biases = [
            self.floats(f"{name}.bias") if f"{name}.bias" in self.stored else weight.new_zeros(len(weight))
            for name, weight in zip(names, weights, strict=True)
        ]
        weight, bias = torch.cat(weights).to(self.dtype), torch.cat(biases).to(self.dtype)
        if self.precision == "int8":
            return Int8Linear(weight, bias)
        return lambda states: functional.linear(states.to(weight.dtype), weight, bias).float()

    @torch.inference_mode(False)  # it is made on first use, which may be a search before a training
    def block(self, number: int) -> dict[str, Layer]:
        """What a layer of the encoder and one of the decoder both have."""
        at = f"layers.{number}"
        return {
            "self_norm": self.norm(f"{at}.self_attn_layer_norm"),
            "self_in": self.linear(*(f"{at}.self_attn.{part}_proj" for part in "qkv")),
            "self_out": self.linear(f"{at}.self_attn.out_proj"),
            "last_norm": self.norm(f"{at}.final_layer_norm"),
            "widen": self.linear(f"{at}.fc1"),
            "narrow": self.linear(f"{at}.fc2"),
        }


@lru_cache
def _mel_filters(bands: int, size: int, rate: int) -> np.ndarray:
    """(bands, size / 2 + 1) triangles of equal area on Slaney's scale, linear up to 15 mel at 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    bins, corners = np.fft.rfftfreq(size, 1 / rate), np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(bins, own, [0, 2 / np.ptp(own), 0]) for own in corners], np.float32)


class WhisperEncoder:
    def __init__(self, folder: Path, precision: Precision) -> None:
        torch.set_num_threads(1)  # recordings run side by side instead, so no sum depends on the thread count
        self.config, self.front = (read_json(folder / f"{it}config.json") for it in ("", "preprocessor_"))
        self.rate, self.seconds = self.front["sampling_rate"], self.front["chunk_length"]
        self.width, self.depth = self.config["d_model"], self.config["encoder_layers"]
        self.weights = weights = Weights(sorted(folder.glob("*.safetensors")), precision)
        self.precision, self.device = precision, weights.device
        self.block, self.norm = cache(weights.block), weights.norm("layer_norm")
        self.convolutions = [
            [weights.floats(f"conv{n}.{it}").to(weights.dtype) for it in ("weight", "bias")] for n in (1, 2)
        ]
        self.positions = weights.floats("embed_positions.weight")

    def spectrum(self, wave: np.ndarray) -> Tensor:
        """(bands, frames) log mel energies of float samples at `rate`."""
        size, samples = self.front["n_fft"], torch.tensor(wave, dtype=torch.float32)
        found = torch.stft(
            samples, size, self.front["hop_length"], window=torch.hann_window(size), return_complex=True
        )
        filters = torch.from_numpy(_mel_filters(self.front["feature_size"], size, self.rate))
        logs = (filters @ found[:, :-1].abs().square()).clamp(min=1e-10).log10()
        return (logs.clamp(min=logs.max() - 8) + 4) / 4

    def first(self, wave: np.ndarray) -> Tensor:
        """(frames, width), as the first layer gets them."""
        states = self.spectrum(wave).to(self.device, self.weights.dtype)
        for stride, (weight, bias) in enumerate(self.convolutions, 1):
            states = functional.gelu(functional.conv1d(states, weight, bias, stride, padding=1))
        return states.T.float().contiguous() + self.positions[: states.shape[1]]

    def layer(self, number: int, states: Tensor) -> tuple[Tensor, Tensor]:
        """The states after a layer, and (frames, 4 width): how far each of its feed-forward units fires."""
        block, heads = self.block(number), self.config["encoder_attention_heads"]
        projected = block["self_in"](block["self_norm"](states)).to(self.weights.dtype)
        parts = projected.unflatten(1, (3, 1, heads, -1)).permute(1, 2, 3, 0, 4)
        read = functional.scaled_dot_product_attention(*parts)[0].transpose(0, 1).flatten(1)
        states = states + block["self_out"](read.float())
        units = functional.gelu(block["widen"](block["last_norm"](states)))
        return states + block["narrow"](units), units

    def run(self, wave: np.ndarray, depth: int) -> list[tuple[Tensor, Tensor]]:
        """The first states, then what each layer up to that depth gives."""
        found = [(states := self.first(wave), states)]
        for number in range(depth):
            found.append(self.layer(number, found[-1][0]))
        return found


_LOADED: WeakValueDictionary[tuple[object, ...], WhisperEncoder] = WeakValueDictionary()


def whisper_encoder(folder: Path, precision: Precision) -> WhisperEncoder:
    """Folders whose weights are one file, or links to one, share them in memory too."""
    files = (path.stat() for path in sorted(folder.glob("*.safetensors")))
    key = (precision, *((file.st_dev, file.st_ino, file.st_mtime_ns) for file in files))
    encoder = _LOADED[key] = _LOADED.get(key) or WhisperEncoder(folder, precision)
    return encoder
