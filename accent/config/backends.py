"""Settings of the back ends on i-vectors."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from accent.config.base import Section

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
