"""The pretrained encoder: how it is stored, loaded and run."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
import transformers
from transformers.models.whisper.modeling_whisper import WhisperEncoder

from accent.acoustic.precision import Int8Linear, Precision, fastest_float
from accent.errors import AccentError

_LOADED: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


def pretrained(source: str, setting: str, unused: tuple[str, ...] = ()) -> tuple[Any, Any]:
    """The feature extractor and network that `setting` names. It may lack weights named `unused`."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        extractor = transformers.AutoFeatureExtractor.from_pretrained(source, trust_remote_code=False)
        network, loaded = transformers.AutoModel.from_pretrained(
            source, trust_remote_code=False, output_loading_info=True
        )
    except (OSError, ValueError) as error:
        raise AccentError(
            f'{setting}: cannot load "{source}" as a speech model. Name a Hugging Face id or, offline, '
            f"a folder with its config.json, preprocessor_config.json and weights. The library says: {error}"
        ) from None
    if not hasattr(extractor, "sampling_rate"):
        raise AccentError(f'{setting}: "{source}" is not a speech model.')
    # The library would fill these with random numbers.
    if missing := sorted(key for key in loaded["missing_keys"] if not key.startswith(unused)):
        raise AccentError(f'{setting}: "{source}" lacks weights, such as {missing[0]}. Name a whole model.')
    return extractor, network


def store(extractor: Any, network: Any, folder: Path) -> None:
    (network.encoder if network.config.model_type == "whisper" else network).save_pretrained(folder)
    extractor.save_pretrained(folder)


def fetch(source: str, folder: Path) -> None:
    """Copy the encoder of a Hugging Face model or local folder, so that nothing later needs the network."""
    store(*pretrained(source, "encoder.model", unused=("masked_spec", "decoder.")), folder)


class Network:
    """Folders whose weights are one file, or links to one, share them in memory too."""

    def __init__(self, folder: Path, precision: Precision | None = None) -> None:
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(1)  # recordings run side by side instead, so no sum depends on the thread count
        self.extractor = transformers.AutoFeatureExtractor.from_pretrained(folder)
        self.whisper = transformers.AutoConfig.from_pretrained(folder).model_type == "whisper"
        self.device = "cuda" if torch.cuda.is_available() and precision != "int8" else "cpu"
        self.precision = precision or fastest_float()
        self.dtype = torch.bfloat16 if self.precision == "bfloat16" else torch.float32
        files = (path.stat() for path in sorted(folder.glob("*model*")))
        key = (self.precision, self.device, *((file.st_dev, file.st_ino, file.st_mtime_ns) for file in files))
        self.network = _LOADED[key] = _LOADED.get(key) or self._load(folder)
        if not self.whisper:
            self.hidden(
                np.zeros(self.extractor.sampling_rate, np.float32), [0]
            )  # installs hooks, before threads

    def _load(self, folder: Path) -> Any:
        kind = WhisperEncoder if self.whisper else transformers.AutoModel
        network = kind.from_pretrained(folder).to(self.device, self.dtype).eval().requires_grad_(False)
        if self.whisper and self.precision == "int8":
            for parent in list(network.modules()):
                for name, child in list(parent.named_children()):
                    if isinstance(child, torch.nn.Linear):
                        setattr(parent, name, Int8Linear(child.weight, child.bias))
        return network

    def features(self, wave: np.ndarray) -> torch.Tensor:
        """The network's input, unpadded, for float samples at its own rate."""
        rate = self.extractor.sampling_rate
        given = self.extractor(wave, sampling_rate=rate, padding="longest", return_tensors="pt")
        return given[self.network.main_input_name].to(self.device, self.dtype)

    def whisper_states(self, features: torch.Tensor, depth: int | None = None) -> list[torch.Tensor]:
        """(1, frames, width) before the first layer and after each. Whisper's own pass insists on 30 s."""
        network, gelu = self.network, torch.nn.functional.gelu
        first = gelu(network.conv2(gelu(network.conv1(features)))).transpose(1, 2).contiguous()
        states = [first + network.embed_positions.weight[: first.shape[1]]]
        for layer in network.layers[:depth]:
            states.append(layer(states[-1], None))
        return states

    def hidden(self, window: np.ndarray, layers: Iterable[int]) -> Any:
        """(layers, frames, width)"""
        with torch.inference_mode():
            given = self.features(window)
            if self.whisper:
                states = self.whisper_states(given)
            else:
                states = self.network(given, output_hidden_states=True).hidden_states
            return torch.cat([states[layer] for layer in layers])
