"""The files of a stored Whisper, and every constant that its adapters depend on."""

from dataclasses import dataclass
from pathlib import Path

from accent.files import read_json

DECODER, TOKENIZER, CONSTANTS = "decoder.safetensors", "tokenizer.json", "whisper.json"


@dataclass(frozen=True)
class Constants:
    prompts: dict[str, list[int]]  # the tokens that open a transcript in each language
    end: int  # tokens below this one are text
    no_speech: int
    suppressed: list[int]
    suppressed_first: list[int]
    timing_heads: list[list[int]]  # the decoder's layers and heads whose attention follows the speech
    frozen_layers: int  # the encoder's layers below the first adapter
    padding_seconds: float = 0.5  # of zeros, after which the stored tail takes over
    piece_seconds: float = 29.5  # shorter pieces save a tenth of the time, and cost points of word error
    steady_decibels: float = 6.0  # sound that varies less in every band is not speech
    no_speech_probability: float = 0.6  # above this, words that are also unsure count as invented
    unsure_log_probability: float = -0.8  # Whisper's own -1 lets "you" through for knocks
    tokens_a_second: float = 15.0
    spare_tokens: int = 8
    loop_repeats: int = 4
    loop_tokens: int = 16

    @classmethod
    def load(cls, folder: Path) -> Constants:
        return cls(**read_json(folder / CONSTANTS))
