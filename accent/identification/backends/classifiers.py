"""The three classifiers. Each gives every class the same prior, and leaves its result in `templates_`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.svm import LinearSVC

from accent.corpus.sampling import spread_rows
from accent.identification.backends.base import Labelled, Supervised
from accent.identification.backends.fitted import Templates, direction
from accent.identification.backends.scatter import linear_templates

EXEMPLARS = 2000


class Classifier(ClassifierMixin, Supervised):
    cosine = False  # whether it looks only at a vector's direction

    def fit(self, X: ArrayLike, y: ArrayLike, speakers: ArrayLike | None = None) -> Self:
        data = self._labelled(X, y, speakers)
        self.templates_ = self._templates(
            data._replace(vectors=direction(data.vectors)) if self.cosine else data
        )
        return self

    def _templates(self, data: Labelled) -> Templates:
        raise NotImplementedError

    def _scores(self, X: ArrayLike) -> np.ndarray:
        vectors = self._vectors(X)
        return self.templates_.scores(direction(vectors) if self.cosine else vectors, len(self.classes_))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """(rows, classes) or, with two classes, the second's lead."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]


class LDAClassifier(Classifier):
    """Gaussian classes with one covariance, drawn toward a sphere by `shrinkage`."""

    def __init__(self, shrinkage: float = 0.5) -> None:
        self.shrinkage = shrinkage

    def _templates(self, data: Labelled) -> Templates:
        return linear_templates(data.scatter(), self.shrinkage)


class CosineSVM(Classifier):
    """An SVM with the cosine kernel for each class against the rest.

    That is a linear SVM on unit vectors, which is solved in the primal, in time linear in the rows.
    """

    cosine = True

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _templates(self, data: Labelled) -> Templates:
        counts = np.bincount(data.labels, data.weights)
        if len(counts) == 1:
            return linear_templates(data.scatter(), 1)
        weights = data.weights * counts.mean() / counts[data.labels]
        svm = LinearSVC(C=self.C, dual=False, tol=1e-3).fit(data.vectors, data.labels, weights)
        signs = np.array([-1, 1]) if len(counts) == 2 else np.ones(1)
        return Templates(signs[:, None] * svm.coef_, signs * svm.intercept_, np.arange(len(counts)))


class NearestNeighbour(Classifier):
    """Euclidean 1-NN among at most `EXEMPLARS` rows, spread over classes and speakers."""

    def _templates(self, data: Labelled) -> Templates:
        rows = spread_rows(data.labels, data.speakers, EXEMPLARS)
        rows = rows[np.argsort(data.labels[rows], kind="stable")]
        return Templates(
            data.vectors[rows], -0.5 * np.sum(data.vectors[rows] ** 2, axis=1), data.labels[rows]
        )
