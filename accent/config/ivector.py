"""Settings of the UBMs and i-vector extractors."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from accent.config.base import Section


def _power_of_two(size: int) -> int:
    if size < 2 or size & (size - 1):
        raise ValueError(f"{size} is not a power of two, and the codebook grows by doubling.")
    return size


UbmSizes = Annotated[list[Annotated[int, AfterValidator(_power_of_two)]], Field(min_length=1)]
Dimensions = Annotated[list[Annotated[int, Field(ge=2)]], Field(min_length=1)]


class IvectorSettings(Section):
    ubm_sizes: UbmSizes | None = None
    """Gaussians in each UBM, as powers of two. Default: the two largest that fit the corpus, up to 512."""
    dims: Dimensions | None = None
    """I-vector dimensions. Default: 100 and 300, or fewer for a small corpus."""
    engine: Literal["kaldi", "batched"] = "kaldi"
    """What trains the UBMs and extractors: Kaldi's binaries, or batched linear algebra, which is faster."""
    ubm_passes: PositiveInt = 5
    """EM passes over the UBM after the codebook."""
    passes: PositiveInt = 2
    """EM passes over the extractor, which starts from principal components."""
