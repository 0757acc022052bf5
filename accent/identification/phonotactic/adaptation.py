"""One fold's phone recognisers: their bigram, and the means of one for each accent or group of accents."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.acoustic.counts import StoredCounts, add_evenly
from accent.acoustic.lm import estimate_bigram
from accent.acoustic.mllr import mllr
from accent.corpus.table import Table
from accent.identification.phonotactic.recognisers import compile_graph
from accent.identification.rows import Rows
from accent.identification.scores import TEST

EXAGGERATION = 2.3


def phone_graph(baseline: Baseline, merged: ContextFreeModel, alignments: Iterable[np.ndarray]) -> bytes:
    """With a bigram of the phones of the baseline's corpus, and of these alignments."""
    said = [*baseline.phone_sequences().values(), *map(baseline.model.transitions.phones, alignments)]
    names = np.array(baseline.phones.names)
    names[baseline.phones.silences] = merged.phones[0]
    return compile_graph(merged.phones.tolist(), estimate_bigram(names[phones].tolist() for phones in said))


def adapted_means(
    baseline: Baseline,
    merged: ContextFreeModel,
    counts: StoredCounts,
    adapting: Table,
    rows: Rows,
    min_frames: float,
) -> tuple[list[str], dict[int, np.ndarray]]:
    """The accents that have a recogniser; and the recognisers' means, for `TEST` and for each inner fold.

    A recogniser hears the speakers that adapted it too well. So an inner fold's rows get recognisers of
    every accent that were adapted without that fold: no row's own speech adapts them.
    """
    adapting = adapting.where(np.isin(adapting["speaker_key"], list(counts)))
    accents, model = np.unique(adapting["accent"]).tolist(), baseline.model
    sets = {held: [merged.means] for held in np.union1d(rows.inner, [TEST]).tolist()}
    for accent in accents:  # one at a time, so that its speakers' counts are read once
        own = adapting["speaker_key"][adapting["accent"] == accent]
        for held, means in sets.items():
            total = add_evenly(model, counts, own[~np.isin(own, rows.speakers[rows.inner == held])].tolist())
            adapted = mllr(model, baseline.regression_tree, total, min_frames)
            means.append(merged.merge(adapted.gaussians.means))
    return accents, {held: np.array(means, np.float32) for held, means in sets.items()}


def grouped_means(
    merged: ContextFreeModel, sets: Mapping[int, np.ndarray], most: int
) -> tuple[list[int], dict[int, np.ndarray]]:
    """Each accent's group, by Ward's clustering of how it moves the means; and the groups' recognisers.

    Recognisers that are alike make the same errors. So a group's moves further than its accents do.
    """
    moves = {held: means[1:] - means[0] for held, means in sets.items()}
    groups = np.arange(len(moves[TEST]))
    if len(groups) > most:
        points = moves[TEST] * np.sqrt(merged.weights[:, None] / merged.variances)
        groups = cut_tree(linkage(points.reshape(len(groups), -1), "ward"), most)[:, 0]
    return groups.tolist(), {
        held: np.array(
            [
                means[0],
                *(
                    means[0] + EXAGGERATION * moves[held][groups == it].mean(axis=0)
                    for it in np.unique(groups)
                ),
            ]
        )
        for held, means in sets.items()
    }
