"""The file of a family's linear classifiers, which are dataclasses of arrays. Their names may be any text."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np


def save_members(path: Path, members: Mapping[str, object]) -> None:
    arrays = {
        f"{n}.{part}": v for n, member in enumerate(members.values()) for part, v in vars(member).items()
    }
    np.savez(path, allow_pickle=False, names=np.array(list(members)), **arrays)


def load_members[Member](path: Path, kind: type[Member]) -> dict[str, Member]:
    with np.load(path) as file:
        return {
            name: kind(
                **{part: file[f"{n}.{part}"] for part in kind.__annotations__ if f"{n}.{part}" in file}
            )
            for n, name in enumerate(file["names"].tolist())
        }
