"""The first paper's leave-one-speaker-out protocol, within one extractor's space."""

import numpy as np

from accent.corpus.sampling import spread_rows
from accent.corpus.table import speaker_weights
from accent.identification.backends.classifiers import LDAClassifier
from accent.identification.backends.fitted import Backend, unit
from accent.identification.backends.projections import LDA, SDA
from accent.identification.backends.scatter import Scatter, linear_templates, roughness

CLASSIFIER_ROWS = 2000


def leave_one_speaker_out(
    vectors: np.ndarray,
    labels: np.ndarray,
    speakers: np.ndarray,
    trains: np.ndarray,
    tested: np.ndarray,
    normalise: bool,
) -> dict[str, np.ndarray]:
    """Scores of the `tested` rows, each from LDA and SDA back ends that learn from other speakers' `trains`.

    A speaker's moments are taken from everyone's, so a speaker's cost does not grow with the corpus. As in
    the paper, SDA's graph has the tested speaker's unlabelled vectors.
    """
    classes, weights = labels.max() + 1, np.zeros(len(labels))
    weights[trains] = speaker_weights(speakers[trains])
    everyone, lda, sda = Scatter.of(vectors, labels, weights, classes), LDA(), SDA()
    penalty = roughness(vectors[trains | tested], speakers[trains | tested], sda.neighbours)
    sample = np.flatnonzero(trains)[spread_rows(labels[trains], speakers[trains], CLASSIFIER_ROWS)]
    scores = np.zeros((2, len(labels), classes), np.float32)
    order = np.argsort(speakers, kind="stable")
    for own in np.split(order, np.unique(speakers[order], return_index=True)[1][1:]):
        if not tested[own].any():
            continue
        others = sample[speakers[sample] != speakers[own[0]]]
        rest = everyone - Scatter.of(vectors[own], labels[own], weights[own], classes)
        for system, directions in zip(
            scores, [lda.directions(rest), sda.directions(rest, penalty)], strict=True
        ):
            projected = (vectors[others] - rest.centre) @ directions
            cosine = normalise and projected.shape[1] > 1
            projected = unit(projected) if cosine else projected
            scatter = Scatter.of(projected, labels[others], speaker_weights(speakers[others]), classes)
            templates = linear_templates(scatter, LDAClassifier().shrinkage)
            backend = Backend(rest.centre, directions, cosine, templates).scaled(vectors[others])
            system[own] = backend.scores(vectors[own], classes)
    return {"lda-lda": scores[0, tested], "sda-lda-transductive": scores[1, tested]}
