"""Pretrained networks through `transformers`: fetching them, and running those that are no Whisper."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from accent.acoustic.precision import device_for, fastest_float
from accent.errors import AccentError


class Incomplete(AccentError):
    """The model could be read, but is not all that was asked for."""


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
        raise Incomplete(f'{setting}: "{source}" lacks weights, such as {missing[0]}. Name a whole model.')
    return extractor, network


def store(extractor: Any, network: Any, folder: Path) -> None:
    (network.encoder if network.config.model_type == "whisper" else network).save_pretrained(folder)
    extractor.save_pretrained(folder)


def fetch(source: str, folder: Path) -> None:
    """Copy the encoder of a Hugging Face model or local folder, so that nothing later needs the network."""
    store(*pretrained(source, "encoder.model", unused=("masked_spec", "decoder.")), folder)


class Network:
    """One of the wav2vec 2.0 kind."""

    def __init__(self, folder: Path) -> None:
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(1)  # recordings run side by side instead, so no sum depends on the thread count
        self.extractor = transformers.AutoFeatureExtractor.from_pretrained(folder)
        self.device, self.dtype = device_for(fastest_float()), getattr(torch, fastest_float())
        self.network = transformers.AutoModel.from_pretrained(folder).to(self.device, self.dtype).eval()
        self.rate, self.depth = self.extractor.sampling_rate, self.network.config.num_hidden_layers
        with torch.inference_mode():
            self.run(np.zeros(self.rate, np.float32), 0)  # installs hooks, before threads

    def run(self, wave: np.ndarray, depth: int) -> list[tuple[torch.Tensor, None]]:
        """(frames, width) states before the first layer and after each, as `WhisperEncoder.run` has."""
        given = self.extractor(wave, sampling_rate=self.rate, padding="longest", return_tensors="pt")
        found = self.network(
            given[self.network.main_input_name].to(self.device, self.dtype), output_hidden_states=True
        )
        return [(states[0].float(), None) for states in found.hidden_states]
