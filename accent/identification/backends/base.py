"""What the estimators share: `fit(X, y, speakers)`, in which every speaker weighs the same."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from accent.corpus.table import speaker_weights
from accent.identification.backends.scatter import Scatter


class Labelled(NamedTuple):
    vectors: np.ndarray  # (rows, dim)
    labels: np.ndarray  # (rows,) class numbers, with none missing
    speakers: np.ndarray  # (rows,)
    weights: np.ndarray  # (rows,)

    def scatter(self) -> Scatter:
        return Scatter.of(self.vectors, self.labels, self.weights, self.labels.max() + 1)


class Supervised(BaseEstimator):
    def _labelled(self, X: ArrayLike, y: ArrayLike, speakers: ArrayLike | None) -> Labelled:
        """Without `speakers`, every row is a speaker of its own."""
        vectors, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        speakers = np.arange(len(labels)) if speakers is None else np.asarray(speakers)
        return Labelled(vectors, labels, speakers, speaker_weights(speakers))

    def _vectors(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
