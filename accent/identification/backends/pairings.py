"""Fit projections and classifiers in pairs, and export them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import sklearn

from accent.identification.backends.classifiers import CosineSVM, LDAClassifier, NearestNeighbour
from accent.identification.backends.fitted import Backend, direction
from accent.identification.backends.projections import LDA, NCA, RLDA, SDA

PROJECTIONS = {"lda": LDA, "rlda": RLDA, "sda": SDA, "nca": NCA}
CLASSIFIERS = {"lda": LDAClassifier, "svm": CosineSVM, "1nn": NearestNeighbour}


def fit_pairings(
    pairings: Sequence[str],
    vectors: np.ndarray,
    labels: np.ndarray,
    speakers: np.ndarray,
    normalise: bool,
    **for_projections: np.ndarray,
) -> list[Backend]:
    """A back end for each name such as `sda-svm`. `labels` are class numbers, of which some may be missing.

    A projection overfits, so it leaves new vectors shorter than training ones. `normalise` undoes that.
    """
    projections, backends = {}, []
    with sklearn.config_context(assume_finite=True):
        for first, second in (pairing.split("-") for pairing in pairings):
            if first not in projections:
                fitted = PROJECTIONS[first]().fit(vectors, labels, speakers, **for_projections)
                projections[first] = fitted, fitted.transform(vectors)
            projection, projected = projections[first]
            classifier = CLASSIFIERS[second]().fit(
                direction(projected) if normalise else projected, labels, speakers
            )
            templates = replace(
                classifier.templates_, labels=classifier.classes_[classifier.templates_.labels]
            )
            cosine = (normalise or classifier.cosine) and projected.shape[1] > 1
            backends.append(
                Backend(projection.centre_, projection.directions_, cosine, templates).scaled(vectors)
            )
    return backends
