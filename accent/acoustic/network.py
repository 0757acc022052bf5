"""A pretrained encoder, from a wave to the mean and deviation of each of its upper layers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soxr
import torch
import transformers
from transformers.models.whisper.modeling_whisper import WhisperEncoder

from accent.errors import AccentError
from accent.parallel import ordered_map

WINDOW_SECONDS = 10  # as accurate as Whisper's own 30, and attention costs a third as much
SHORTEST_SECONDS = 0.5
SPEECH_RANGE = 1e-3  # frames 30 dB under the loud ones are pauses


def fetch(source: str, folder: Path) -> None:
    """Copy the encoder of a Hugging Face model or local folder, so that nothing later needs the network."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        extractor = transformers.AutoFeatureExtractor.from_pretrained(source, trust_remote_code=False)
        network, loaded = transformers.AutoModel.from_pretrained(
            source, trust_remote_code=False, output_loading_info=True
        )
    except (OSError, ValueError) as error:
        raise AccentError(
            f'encoder.model: cannot load "{source}" as a speech model. Name a Hugging Face id or, offline, '
            f"a folder with its config.json, preprocessor_config.json and weights. The library says: {error}"
        ) from None
    if not hasattr(extractor, "sampling_rate"):
        raise AccentError(f'encoder.model: "{source}" is not a speech model.')
    # The library would fill these with random numbers. Masking and decoding are never run.
    if missing := sorted(k for k in loaded["missing_keys"] if not k.startswith(("masked_spec", "decoder."))):
        raise AccentError(
            f'encoder.model: "{source}" lacks weights, such as {missing[0]}. Name a whole model.'
        )
    (network.encoder if network.config.model_type == "whisper" else network).save_pretrained(folder)
    extractor.save_pretrained(folder)


class Network:
    def __init__(self, folder: Path) -> None:
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(1)  # recordings run side by side instead, so no sum depends on the thread count
        self.extractor = transformers.AutoFeatureExtractor.from_pretrained(folder)
        self.whisper = transformers.AutoConfig.from_pretrained(folder).model_type == "whisper"
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # Half precision is twice as fast where the processor has it, and far slower where it is emulated.
        native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
        self.dtype = torch.bfloat16 if native and self.device == "cpu" else torch.float32
        kind = WhisperEncoder if self.whisper else transformers.AutoModel
        self.network = kind.from_pretrained(folder).to(self.device, self.dtype).eval()
        depth = self.network.config.num_hidden_layers
        self.layers = list(range(depth // 3 + 1, depth + 1))  # the lowest tell more of the voice and the room
        if not self.whisper:
            self._hidden(np.zeros(self.extractor.sampling_rate, np.float32))  # installs hooks, before threads

    def embed(self, waves: Iterable[tuple[np.ndarray, int]], threads: int = 1) -> Iterator[np.ndarray]:
        """(layers, 2 width) for each pair of 16-bit samples and rate."""
        return ordered_map(lambda wave: self._embed(*wave), waves, threads)

    def _embed(self, samples: np.ndarray, rate: int) -> np.ndarray:
        wanted = self.extractor.sampling_rate
        wave = soxr.resample(samples.astype(np.float32) / 32768, rate, wanted)
        wave = np.pad(wave, (0, max(0, int(SHORTEST_SECONDS * wanted) - len(wave))))
        threshold = SPEECH_RANGE * np.quantile(_power(wave, len(wave) * 50 // wanted), 0.95)
        frames, sums = 0, np.zeros((2, len(self.layers), self.network.config.hidden_size))
        for window in np.array_split(wave, -(-len(wave) // (WINDOW_SECONDS * wanted))):
            hidden = self._hidden(window)
            speech = torch.from_numpy(_power(window, hidden.shape[1]) >= threshold).to(self.device)
            # A few frames have huge activations, which would otherwise decide the deviations.
            hidden = torch.nn.functional.layer_norm(hidden[:, speech].float(), hidden.shape[-1:])
            frames += hidden.shape[1]
            sums += torch.stack([hidden.sum(1), hidden.square().sum(1)]).cpu().numpy()
        mean, square = sums / max(frames, 1)
        return np.hstack([mean, np.sqrt(np.maximum(square - mean**2, 0))]).astype(np.float16)

    def _hidden(self, window: np.ndarray) -> Any:
        """(layers, frames, width)"""
        network, rate = self.network, self.extractor.sampling_rate
        with torch.inference_mode():
            given = self.extractor(window, sampling_rate=rate, padding="longest", return_tensors="pt")
            given = given[network.main_input_name].to(self.device, self.dtype)
            if self.whisper:  # its own forward pass insists on padding to 30 s
                gelu = torch.nn.functional.gelu
                first = gelu(network.conv2(gelu(network.conv1(given)))).transpose(1, 2).contiguous()
                states = [first + network.embed_positions.weight[: first.shape[1]]]
                for layer in network.layers:
                    states.append(layer(states[-1], None))
            else:
                states = network(given, output_hidden_states=True).hidden_states
            return torch.cat([states[layer] for layer in self.layers])


def _power(wave: np.ndarray, frames: int) -> np.ndarray:
    starts = np.arange(frames) * len(wave) // frames
    return np.add.reduceat(wave**2, starts) * frames / len(wave)
