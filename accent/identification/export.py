"""Vectors as Kaldi's tools take them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from accent.kaldi.archives import write_vectors
from accent.scoring.formats import plain_id, write_lines


def write_kaldi(
    folder: Path, ids: Sequence[str], speakers: Sequence[str], vectors: Mapping[str, np.ndarray]
) -> None:
    """An archive for each family, and `utt2spk`, in Kaldi's order. Rows that have no vector are left out."""
    keys = sorted((plain_id(name), at) for at, name in enumerate(ids))
    keys = [(key, at) for key, at in keys if all(np.isfinite(own[at]).all() for own in vectors.values())]
    folder.mkdir(parents=True, exist_ok=True)
    for family, own in vectors.items():
        with (folder / f"{family}.ark").open("wb") as file:
            write_vectors(file, ((key, own[at].astype(np.float32)) for key, at in keys))
    write_lines(folder / "utt2spk", (f"{key} {plain_id(speakers[at])}" for key, at in keys))
