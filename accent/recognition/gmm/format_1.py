"""What `best` holds in a format-1 model: the accents' statistics, in place of their transforms."""

from pathlib import Path

import numpy as np

from accent.acoustic.counts import Counts


def accent_counts(folder: Path) -> dict[tuple[str, int], Counts]:
    """By gender and the accent's number."""
    with np.load(folder / "accents.npz") as file:
        names = {tuple(entry.partition(".")[0].split("-")) for entry in file}
        return {
            (gender, int(number)): Counts(*(file[f"{gender}-{number}.{it}"] for it in ("gaussians", "sums")))
            for gender, number in names
        }
