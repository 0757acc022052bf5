"""Settings of the back ends on i-vectors."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from accent.config.base import ConfigPaths, Section

Pairing = Literal[
    "lda-lda", "lda-svm", "lda-1nn", "rlda-lda", "rlda-svm", "rlda-1nn",
    "sda-lda", "sda-svm", "sda-1nn", "nca-lda", "nca-svm", "nca-1nn",
]  # fmt: skip
Pairings = Annotated[list[Pairing], Field(min_length=1), AfterValidator(lambda names: sorted(set(names)))]


class BackendSettings(Section):
    pairings: Pairings = Field(default=["lda-lda", "nca-1nn", "rlda-lda", "sda-lda", "sda-svm"])
    """Each a projection (`lda`, `rlda`, `sda`, `nca`) and a classifier (`lda`, `svm`, `1nn`)."""
    length_normalisation: bool = True
    """Bring i-vectors to unit length, before the projection and after it."""
    leave_one_speaker_out: bool = False
    """Also test each speaker on LDA and SDA back ends that are trained on all other speakers."""
    estimators: ConfigPaths = Field(default=[])
    """Python files whose `estimator()` returns a scikit-learn classifier, which is tested on the vectors of
    each family that has any."""

    @field_validator("estimators")
    @classmethod
    def _named_apart(cls, files: list[Path]) -> list[Path]:
        if missing := [file for file in files if not file.is_file()]:
            raise ValueError(f"there is no file {missing[0]}.")
        if len({file.stem for file in files}) < len(files):
            raise ValueError("two files have the same name, which names their systems. Rename one.")
        return files
