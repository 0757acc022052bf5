"""A trained phonotactic system: phone recognisers, their SVMs, and the fusion of those."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.corpus.table import Speech
from accent.files import load_constants, read_json
from accent.identification.family import Classifier
from accent.identification.fusion.model import Fusions
from accent.identification.members import load_members
from accent.identification.phonotactic.ngrams import Svm, lengths, vectorise, with_pooled
from accent.identification.phonotactic.recognisers import Heard, PhoneSearch, recognise
from accent.identification.scores import Systems
from accent.parallel import blocks, ordered_map

BATCH = 16


class PhoneClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.folder, self.order = folder, read_json(folder / "order.json")
        self.svms = load_members(folder / "svms.npz", Svm)
        self.fusion = Fusions.load(folder).fusions["phonotactic"]

    def observe(self, speech: Sequence[Speech], threads: int = 1) -> list[Heard]:
        merged, search = (
            ContextFreeModel.load(self.folder / "compact.npz"),
            load_constants(self.folder, PhoneSearch),
        )
        models, baseline = (
            list(map(merged.ranks, np.load(self.folder / "means.npy"))),
            Baseline(self.folder),
        )

        def hear(batch: slice) -> list[Heard]:
            requests = ((frames, models) for frames in baseline.features(speech[batch]))
            return recognise(self.folder / "graph.fst", requests, search)

        return [heard for part in ordered_map(hear, blocks(len(speech), BATCH), threads) for heard in part]

    def classify(self, observed: Sequence[Heard]) -> Systems:
        heard = [
            [vectorise(one, self.order) for one in own]
            for own in zip(*map(with_pooled, observed), strict=True)
        ]
        members = zip(self.svms.items(), [*heard, heard[-1]], strict=False)  # format 1 has no SVMs of clips
        each = {name: svm.score(vectors) for (name, svm), vectors in members}
        return {"phonotactic": self.fusion.log_probabilities(each, lengths(observed))} | each
