"""A classifier on each layer, with the layers weighed on the training speakers' inner scores."""

from pathlib import Path

import numpy as np

from accent.acoustic.extra import NETWORK
from accent.files import link, save_constants
from accent.identification.encoder.pooling import POOLING
from accent.identification.family import Reader
from accent.identification.fusion.model import Fusions
from accent.identification.fusion.training import cross_fit
from accent.identification.members import save_members
from accent.identification.ridge import members, train
from accent.identification.rows import Rows
from accent.identification.scores import Systems


def fit(rows: Rows, read: Reader, folder: Path, network: Path, embeddings: list[Path]) -> Systems:
    observed, ridges, each = read(rows.keys.tolist()), {}, {}
    for place, layer in enumerate(np.load(embeddings[0])["layers"]):
        name = f"encoder/layer-{layer}"
        ridges[name], each[name] = train(np.array([layers[place] for layers in observed]), rows)
    fusion, fused = cross_fit(members(ridges, each), rows)
    Fusions(rows.accents.tolist(), {"encoder": fusion}).save(folder)
    save_members(folder / "ridges.npz", ridges)
    save_constants(folder, POOLING)
    link(network, folder / NETWORK)
    return {"encoder": fused} | {name: scores.mean(axis=1) for name, scores in each.items()}
