"""The bounded sample on which anything quadratic in the rows is run."""

import numpy as np


def spread_rows(labels: np.ndarray, speakers: np.ndarray, limit: int) -> np.ndarray:
    """At most `limit` rows, in order: taken in turn from each class, and there from each speaker."""

    def turns(groups: np.ndarray, order: np.ndarray) -> np.ndarray:
        order = order[np.argsort(groups[order], kind="stable")]
        result = np.empty(len(order), dtype=int)
        result[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return result

    if len(labels) <= limit:
        return np.arange(len(labels))
    in_speaker = turns(speakers, np.random.default_rng(0).permutation(len(labels)))
    in_class = turns(labels, np.argsort(in_speaker, kind="stable"))
    return np.sort(np.argsort(in_class, kind="stable")[:limit])
