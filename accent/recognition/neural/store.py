"""Any Whisper as a folder that needs nothing else."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import soxr
import torch
import transformers
from safetensors.torch import save_file

from accent.acoustic.extra import NETWORK
from accent.acoustic.network import Incomplete, pretrained, store
from accent.acoustic.whisper import WhisperEncoder
from accent.corpus import espeak
from accent.files import write_json
from accent.recognition.neural.constants import CONSTANTS, DECODER, TOKENIZER, Constants

SETTING = "asr.neural.model"
TAIL_SPEECH = ("Yes.", "Thank you.", "We walked home.", "The nurse found a glass of water.")


def fetch(source: str, folder: Path) -> None:
    """Store a Hugging Face id or a folder."""
    extractor, model = pretrained(source, SETTING)
    if model.config.model_type != "whisper":
        raise Incomplete(f'{SETTING}: "{source}" is not a Whisper model. Try openai/whisper-small.')
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        constants = _constants(source, model.config, tokenizer.get_vocab())
    except OSError, ValueError, KeyError, TypeError:
        raise Incomplete(
            f'{SETTING}: "{source}" lacks Whisper\'s tokenizer. Put its tokenizer.json beside the weights.'
        ) from None
    store(extractor, model, folder / NETWORK)
    weights = {name: _smallest(weight) for name, weight in model.decoder.state_dict().items()}
    save_file(
        weights | {"tail": _tail(WhisperEncoder(folder / NETWORK, "float32"), constants)}, folder / DECODER
    )
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    write_json(folder / CONSTANTS, asdict(constants))


def _smallest(weight: torch.Tensor) -> torch.Tensor:
    """OpenAI trained in half precision, and published in full."""
    return weight.half() if torch.equal(weight.half().to(weight.dtype), weight) else weight


def _constants(source: str, config: Any, vocabulary: dict[str, int]) -> Constants:
    try:
        generation = transformers.GenerationConfig.from_pretrained(source).to_dict()
    except OSError:
        generation = config.to_dict()
    start, untimed = vocabulary["<|startoftranscript|>"], vocabulary["<|notimestamps|>"]
    prompts = {
        name.strip("<|>"): [start, token, vocabulary["<|transcribe|>"], untimed]
        for name, token in sorted(vocabulary.items())
        if start < token < vocabulary["<|translate|>"]
    }
    layers, heads = config.decoder_layers, config.decoder_attention_heads
    # Distilled models often keep their teacher's list, which names layers that they lack.
    named = generation.get("alignment_heads") or [[layers, 0]]
    upper = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    english_only = generation.get("is_multilingual") is False or config.vocab_size == 51864
    return Constants(
        prompts={"en": [start, untimed]} if english_only else prompts,
        end=vocabulary["<|endoftext|>"],
        no_speech=untimed - 1,
        suppressed=generation.get("suppress_tokens") or [],
        suppressed_first=generation.get("begin_suppress_tokens") or [],
        timing_heads=named if max(layer for layer, _ in named) < layers else upper,
        frozen_layers=config.encoder_layers // 2,
    )


def _tail(encoder: WhisperEncoder, constants: Constants) -> torch.Tensor:
    """(positions, width): the encoder's mean output for the padding after a few short synthetic clips."""
    rate, window = encoder.rate, encoder.rate * encoder.seconds
    outputs, weights = [], []
    for text in TAIL_SPEECH:
        wave = soxr.resample(espeak.synthesise(text, "en-us"), espeak.RATE, rate)[:window]
        states = encoder.run(np.pad(wave, (0, window - len(wave))), encoder.depth)[-1][0]
        outputs.append(encoder.norm(states).cpu())
        samples = torch.linspace(0, window, len(outputs[-1]))[:, None]
        weights.append(1e-6 + (samples > len(wave) + constants.padding_seconds * rate / 2))
    return (torch.stack(outputs) * torch.stack(weights)).sum(0) / torch.stack(weights).sum(0)
