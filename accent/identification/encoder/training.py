"""A classifier on each layer, and their mean calibrated on the training speakers' inner scores."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from accent.acoustic.extra import NETWORK
from accent.corpus.sampling import spread_rows
from accent.corpus.table import places_of
from accent.files import link, save_constants
from accent.identification.encoder.model import mean_of
from accent.identification.encoder.pooling import POOLING
from accent.identification.encoder.stored import OWN, column, layer_names, own_places
from accent.identification.family import Reader
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import cross_fit
from accent.identification.members import save_members
from accent.identification.ridge import train
from accent.identification.rows import Rows
from accent.identification.scores import Systems

MOST_EXTRAS = 20_000
# Inner scores choose neither this nor the layers' weights. Where speakers read one text, they would pick
# whatever knows that text best, which fails on other words.
PENALTY = 0.4


def _with_extras(rows: Rows, embeddings: list[Path]) -> tuple[Rows, np.ndarray]:
    """The rows, then their windows and noisy copies, of which each kind weighs as much; and their places."""
    keys, kinds = (column(embeddings, name) for name in ("keys", "kinds"))
    extras = np.flatnonzero((kinds != OWN) & np.isin(keys, rows.keys))
    owners = places_of(rows.keys, keys[extras])
    sample = spread_rows(rows.labels[owners], rows.speakers[owners], MOST_EXTRAS)
    extras, owners = extras[sample], owners[sample]
    counts = np.unique(
        np.char.add(keys[extras], kinds[extras].astype(str)), return_inverse=True, return_counts=True
    )
    weights = np.r_[rows.weights, rows.weights[owners] / counts[2][counts[1]]]
    everything = replace(rows.where(np.r_[np.arange(len(rows.keys)), owners]), weights=weights)
    return everything, np.r_[own_places(rows.keys.tolist(), embeddings), extras]


def fit(rows: Rows, read: Reader, folder: Path, network: Path, embeddings: list[Path]) -> Systems:
    (everything, places), ridges, each = _with_extras(rows, embeddings), {}, {}
    for layer in layer_names(embeddings):
        ridges[f"encoder/{layer}"], inner = train(
            column(embeddings, layer, places), everything, penalties=(PENALTY,)
        )
        each[f"encoder/{layer}"] = inner[: len(rows.keys)]
    fusion, fused = cross_fit(mean_of(each), rows, by_length=True)
    Fusions(rows.accents.tolist(), {"encoder": fusion}).save(folder)
    save_members(folder / "ridges.npz", ridges)
    save_constants(folder, POOLING)
    link(network, folder / NETWORK)
    return {"encoder": fused} | {name: scores.mean(axis=1) for name, scores in each.items()}
