"""Settings of the phonotactic and encoder systems."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from accent.config.base import Section


class PhonotacticSettings(Section):
    order: int = Field(default=4, ge=1, le=5)
    """The longest phone n-grams that are counted."""
    recognisers: int | None = Field(default=5, ge=1)
    """The most phone recognisers that are adapted to accents. Accents that differ least share one. `null`
    gives the paper's one for each accent, which is no more accurate, and several times slower."""


def _local_folder(name: str, info: ValidationInfo) -> str:
    folder = (info.context["folder"] if info.context else Path.cwd()) / Path(name).expanduser()
    if name.startswith((".", "/", "~")) and not folder.is_dir():
        raise ValueError(f"there is no folder {folder}.")
    return str(folder.resolve()) if folder.is_dir() else name


Pretrained = Annotated[str, Field(min_length=1), AfterValidator(_local_folder)]
WHISPER = "openai/whisper-small"


class EncoderSettings(Section):
    model: Pretrained = WHISPER
    """A Hugging Face id or a local folder: Whisper, or a model of the wav2vec 2.0 kind."""
