"""An SVM for each accent against the rest (5.2.3), on one recogniser's n-gram vectors."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from accent.identification.phonotactic.ngrams import Svm, Vector, known
from accent.identification.rows import Rows

COST = 2.0  # of a margin error, for vectors of unit spread and a weight of 1 a speaker
LEAST_ROWS = 3  # rarer n-grams are most of the vocabulary, and tell nothing
MOST_GRAMS = 10_000  # the commonest, so that a row costs no more in a large corpus than in a small one
COMMON = 0.3  # n-grams that this share of the rows have are centred, which keeps the rest sparse


def _matrix(vectors: Sequence[Vector], vocabulary: np.ndarray) -> sparse.csr_array:
    places, values = zip(*(known(vocabulary, vector) for vector in vectors), strict=True)
    starts = np.cumsum([0, *map(len, places)], dtype=np.int32)
    parts = np.concatenate(values, dtype=float), np.concatenate(places, dtype=np.int32), starts
    return sparse.csr_array(parts, shape=(len(vectors), len(vocabulary)))


def train(vectors: Sequence[Vector], scored: Rows, fitted: np.ndarray) -> tuple[Svm, np.ndarray]:
    """The SVMs of the rows that are `fitted`, and (rows, accents) scores of all that are out of sample."""
    whole = [vectors[at].grams for at in np.flatnonzero(scored.whole).tolist()]
    grams, counts = np.unique(np.concatenate(whole), return_counts=True)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_GRAMS])  # ties go to the shorter
    vocabulary = grams[commonest[counts[commonest] >= min(LEAST_ROWS, int(counts.max(initial=0)))]]
    everything = _matrix(vectors, vocabulary)
    rows, matrix = scored.where(fitted), everything[np.flatnonzero(fitted)]
    shares = rows.weights / rows.weights.sum()
    mean = shares @ matrix
    scale = 1 / np.sqrt(max(shares @ matrix.power(2).sum(axis=1) - mean @ mean, 1e-6))

    mean *= np.bincount(matrix.indices, minlength=len(mean)) > COMMON * len(shares)
    points = scale * (matrix - sparse.csr_array(np.ones((len(shares), 1))) @ sparse.csr_array(mean[None]))

    def fit(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, offsets = np.zeros((points.shape[1], len(rows.accents))), np.full(len(rows.accents), -1.0)
        if len(present := np.unique(rows.labels[seen])) > 1:
            svm = LinearSVC(C=COST, dual=True, tol=0.05, random_state=0)
            svm.fit(points[seen], rows.labels[seen], rows.weights[seen])
            sides = np.array([-1, 1]) if len(present) == 2 else 1  # two accents share one machine
            weights[:, present], offsets[present] = scale * svm.coef_.T * sides, svm.intercept_ * sides
        return weights, offsets - mean @ weights

    def score(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        weights, offsets = fit(seen[fitted])
        return everything[np.flatnonzero(held)] @ weights + offsets

    weights, offsets = fit(np.ones(len(rows.keys), bool))
    return Svm(vocabulary, weights.astype(np.float32), offsets), scored.out_of_sample(score)
