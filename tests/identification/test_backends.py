import numpy as np
import pytest
from scipy import linalg, optimize
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from accent.corpus.sampling import spread_rows
from accent.identification.backends.classifiers import CosineSVM, LDAClassifier, NearestNeighbour
from accent.identification.backends.fitted import Backend
from accent.identification.backends.loso import leave_one_speaker_out
from accent.identification.backends.pairings import CLASSIFIERS, PROJECTIONS, fit_pairings
from accent.identification.backends.projections import LDA, NCA, RLDA, SDA, LengthNormaliser, neighbour_loss

PAIRINGS = [f"{first}-{second}" for first in PROJECTIONS for second in CLASSIFIERS]


def clouds(each=20, dim=8, classes=4, apart=1.5, seed=0):
    """Classes with their own means and, a little, their own spreads."""
    shape = np.random.default_rng(99)
    means, spreads = apart * shape.normal(size=(classes, dim)), shape.uniform(0.5, 1.5, (classes, dim))
    labels = np.tile(np.arange(classes), each)
    return means[labels] + np.random.default_rng(seed).normal(size=(len(labels), dim)) * spreads[
        labels
    ], labels


def scatters(vectors, labels):
    means = np.array([vectors[labels == label].mean(axis=0) for label in np.unique(labels)])
    return np.cov(means.T, bias=True), np.cov((vectors - means[labels]).T, bias=True)


def same_span(first, second):
    return first.shape == second.shape and linalg.subspace_angles(first, second).max() < 1e-6


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [LengthNormaliser, *PROJECTIONS.values(), *CLASSIFIERS.values()])
def test_scikit_learn_accepts_the_estimator(kind):
    check_estimator(kind())


def test_lda_finds_the_generalised_eigenvectors():
    vectors, labels = clouds()
    expected = linalg.eigh(*scatters(vectors, labels))[1][:, :-4:-1]
    assert np.abs(LDA(0).fit(vectors, labels).directions_) == pytest.approx(np.abs(expected))


def test_rlda_spans_friedmans_discriminants():
    vectors, labels = clouds()
    groups = [vectors[labels == label] for label in range(4)]
    own = [np.cov(group.T, bias=True) * len(group) for group in groups]
    columns = []
    for group, scatter in zip(groups, own, strict=True):
        covariance = (0.8 * scatter + 0.2 * sum(own)) / (0.8 * len(group) + 0.2 * len(vectors))
        covariance = 0.9 * covariance + 0.1 * np.trace(covariance) / 8 * np.eye(8)
        columns.append(np.linalg.inv(covariance) @ (group.mean(axis=0) - vectors.mean(axis=0)))
    span = np.column_stack(columns)
    between, within = scatters(vectors, labels)
    within = 0.9 * within + 0.1 * np.trace(within) / 8 * np.eye(8)
    expected = span @ linalg.eigh(span.T @ between @ span, span.T @ within @ span)[1][:, 1:]
    assert same_span(RLDA(0.2, 0.1).fit(vectors, labels).directions_, expected)
    assert not same_span(LDA(0.1).fit(vectors, labels).directions_, expected)
    assert same_span(RLDA(1, 0.1).fit(vectors, labels).directions_, LDA(0.1).fit(vectors, labels).directions_)


@pytest.mark.parametrize("extra", [0, 30])
def test_sda_solves_cais_eigenproblem(extra):
    vectors, labels = clouds()
    unlabelled = clouds(seed=1)[0][:extra]
    points = np.vstack([vectors, unlabelled])
    nearest = np.argsort(-cosine_similarity(points), axis=1)[:, 1:4]
    edges = {frozenset((row, other)) for row, others in enumerate(nearest) for other in others}
    penalty = np.mean([np.outer(points[a] - points[b], points[a] - points[b]) for a, b in edges], axis=0) / 2
    between, within = scatters(vectors, labels)
    expected = linalg.eigh(between, between + within + 2 * penalty)[1][:, -3:]
    assert same_span(SDA(2, 3, 0).fit(vectors, labels, unlabelled=unlabelled).directions_, expected)


def test_nca_has_goldbergers_objective_and_its_gradient():
    points, labels = clouds(each=4, dim=3)
    same, barred = labels[:, None] == labels, -1e9 * np.eye(len(labels))
    closeness = np.exp(-(((points[:, None] - points) ** 2).sum(axis=2))) * (1 - np.eye(len(labels)))
    value, gradient = neighbour_loss(points, same, barred)
    assert -value == pytest.approx(np.mean((closeness * same).sum(axis=1) / closeness.sum(axis=1)))
    numeric = optimize.approx_fprime(
        points.ravel(), lambda p: neighbour_loss(p.reshape(-1, 3), same, barred)[0]
    )
    assert gradient.ravel() == pytest.approx(numeric, abs=1e-6)


def test_nca_finds_a_planted_direction_that_lda_misses():
    random = np.random.default_rng(0)
    labels = np.arange(400) % 2
    vectors = random.normal(size=(400, 3))
    vectors[:, 0] = labels * random.choice([-1.7, 2], 400) + 0.2 * vectors[:, 0]
    vectors[:, 1] += 0.2 * labels
    nca, lda = (each.fit(vectors, labels).directions_[:, 0] for each in (NCA(50), LDA()))
    assert abs(nca[0]) / np.linalg.norm(nca) > 0.99 > 0.8 > abs(lda[0]) / np.linalg.norm(lda)


def test_classifiers_agree_with_scikit_learns():
    (vectors, labels), (fresh, _) = clouds(apart=0.8), clouds(apart=0.8, seed=1)
    pairs = [
        (LDAClassifier(0), LinearDiscriminantAnalysis(), 1),
        (NearestNeighbour(), KNeighborsClassifier(1), 1),
        (CosineSVM(), SVC(kernel=cosine_similarity), 0.9),
    ]
    for ours, theirs, agreement in pairs:
        answers = [each.fit(vectors, labels).predict(fresh) for each in (ours, theirs)]
        assert np.mean(answers[0] == answers[1]) >= agreement


@pytest.mark.parametrize("classes", [2, 4])
def test_exported_pairings_answer_as_pipelines_do_with_more_dimensions_than_rows(classes):
    (vectors, labels), (fresh, truth) = (clouds(6, 200, classes, 0.5, seed) for seed in (0, 1))
    backends = fit_pairings(PAIRINGS, vectors, labels, np.arange(len(labels)), normalise=True)
    for pairing, backend in zip(PAIRINGS, backends, strict=True):
        first, second = pairing.split("-")
        pipeline = make_pipeline(PROJECTIONS[first](), Normalizer(), CLASSIFIERS[second]()).fit(
            vectors, labels
        )
        answers = Backend.from_arrays(backend.arrays("x"), "x").scores(fresh, classes).argmax(axis=1)
        assert answers.tolist() == pipeline.predict(fresh).tolist() == truth.tolist()


@pytest.mark.parametrize("labels", [[0, 2, 0, 2], [2, 0], [2]])
def test_an_accent_that_training_lacks_is_never_answered(labels):
    vectors = clouds()[0]
    for backend in fit_pairings(
        PAIRINGS, vectors[: len(labels)], np.array(labels), np.arange(len(labels)), True
    ):
        scores = backend.scores(vectors, 4)
        assert np.isfinite(scores).all()
        assert set(scores.argmax(axis=1).tolist()) <= set(labels)


def test_a_talkative_speaker_weighs_no_more():
    vectors, labels = clouds()
    rows = np.concatenate([np.arange(len(labels)), np.zeros(50, int)])
    pairings = ["lda-lda", "rlda-lda", "lda-svm"]
    once = fit_pairings(pairings, vectors, labels, np.arange(len(labels)), True)
    for plain, repeated in zip(
        once, fit_pairings(pairings, vectors[rows], labels[rows], rows, True), strict=True
    ):
        assert repeated.scores(vectors, 4) == pytest.approx(plain.scores(vectors, 4), abs=1e-3)


def test_leaving_a_speaker_out_equals_training_without_them():
    vectors, labels = clouds(apart=0.5)
    speakers, everyone = np.arange(len(labels)) % 40, np.ones(len(labels), bool)
    found = leave_one_speaker_out(vectors, labels, speakers, everyone, speakers < 5, True)["lda-lda"]
    for speaker in range(5):
        rest = speakers != speaker
        (backend,) = fit_pairings(["lda-lda"], vectors[rest], labels[rest], speakers[rest], True)
        assert found[speakers[speakers < 5] == speaker] == pytest.approx(
            backend.scores(vectors[~rest], 4), abs=1e-5
        )


def test_a_sample_is_spread_over_classes_and_speakers():
    speakers = np.repeat([0, 1, 2, 3], [500, 10, 10, 100])
    labels = (speakers == 3).astype(int)
    assert np.bincount(speakers[spread_rows(labels, speakers, 30)]).tolist() == [5, 5, 5, 15]


def test_with_two_labels_every_pairing_answers_both_and_grades_its_scores():
    (vectors, labels), (fresh, truth) = (clouds(40, classes=2, apart=1, seed=seed) for seed in (0, 1))
    everyone = np.ones(len(labels), bool)
    backends = fit_pairings(PAIRINGS, vectors, labels, np.arange(len(labels)), normalise=True)
    scores = [Backend.from_arrays(backend.arrays("x"), "x").scores(fresh, 2) for backend in backends]
    scores += leave_one_speaker_out(fresh, truth, np.arange(len(truth)), everyone, everyone, True).values()
    for own in scores:
        assert np.mean(own.argmax(axis=1) == truth) > 0.85
        assert len(np.unique(own[:, 0].round(3))) > 30 and np.linalg.norm(own, axis=1).max() <= 1
