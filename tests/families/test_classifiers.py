from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from accent.identification import ridge
from accent.identification.members import load_members, save_members
from accent.identification.phonotactic import svm
from accent.identification.phonotactic.ngrams import RADIX, vectorise
from accent.identification.rows import Rows
from accent.identification.scores import TEST

INNER = np.arange(60) % 5 - 1
TRAINS = INNER != TEST


def make_rows(accents=3):
    """48 training rows in four inner folds, and 12 test rows among them."""
    labels = np.arange(60) // 5 % accents
    weights = np.random.default_rng(0).uniform(0.2, 1, 48)
    places = np.arange(48)
    return Rows(
        np.array(list("abc")), places, places, labels[TRAINS], weights, INNER[TRAINS], places >= 0, weights
    ), labels


def train_svm(vectors, rows):
    return svm.train(vectors, rows, rows.whole)


def trained_on(train, vectors, rows):
    """The classifier, and every row's scores: out of sample for the training rows."""
    own = vectors if isinstance(vectors, np.ndarray) else np.fromiter(vectors, object)
    trained, inner = train(own[TRAINS], rows)
    scores = np.empty((60, *inner.shape[1:]))
    scores[TRAINS], scores[~TRAINS] = inner, trained.score(own[~TRAINS])
    return trained, scores


@pytest.mark.parametrize("dimensions", [5, 300])
def test_ridge_agrees_with_scikit_learn_on_every_held_out_row(dimensions):
    rows, labels = make_rows()
    vectors = np.random.default_rng(1).normal(3, 2, (60, dimensions)) + labels[:, None]
    scores = trained_on(ridge.train, vectors, rows)[1]

    mean = np.average(vectors[TRAINS], axis=0, weights=rows.weights)
    variance = np.average((vectors[TRAINS] - mean) ** 2, axis=0, weights=rows.weights)
    points = np.c_[(vectors - mean) / np.sqrt(variance * dimensions), np.ones(60)]
    for place, penalty in enumerate(ridge.PENALTIES):
        for held in np.unique(INNER):
            seen = INNER[TRAINS] != held
            peer = Ridge(penalty, fit_intercept=False)
            peer.fit(points[TRAINS][seen], np.eye(3)[rows.labels[seen]], rows.weights[seen])
            expected = peer.predict(points[held == INNER])
            np.testing.assert_allclose(scores[held == INNER, place], expected, atol=1e-4)


def test_ridge_takes_a_missing_value_for_the_mean_and_ignores_dead_columns(tmp_path):
    rows, labels = make_rows()
    vectors = np.random.default_rng(2).normal(size=(60, 8)) + 4 * np.eye(8)[labels]
    vectors[::7, 3], vectors[:, 6], vectors[:, 7] = np.nan, np.nan, 5.1
    trained, scores = trained_on(ridge.train, vectors, rows)
    assert np.mean(scores[:, 0].argmax(axis=1) == labels) > 0.9
    assert not trained.weights[6:].any()
    save_members(tmp_path / "ridges.npz", {"a.b/ü": trained})
    loaded = load_members(tmp_path / "ridges.npz", ridge.Ridge)["a.b/ü"]
    np.testing.assert_array_equal(loaded.score(np.full((1, 8), np.nan))[0], trained.offsets)


def test_a_column_that_two_training_rows_agree_on_does_not_blow_up_a_test_row():
    rows, _ = make_rows()
    vectors = np.random.default_rng(4).normal(size=(60, 20))
    vectors[:, 0] = [2, 0.5, 0.501, *[np.nan] * 57]
    assert np.abs(trained_on(ridge.train, vectors, rows)[1]).max() < 2


@pytest.mark.parametrize("seed", range(20))
def test_ngram_vectors_agree_with_counting(seed):
    chance = np.random.default_rng(seed)
    phones, order = chance.choice([0, 1, 2, RADIX - 1], seed * 2).astype(np.int16), seed % 5 + 1
    expected = {}
    for length in range(1, order + 1):
        grams = [tuple(phones[at : at + length].tolist()) for at in range(len(phones) - length + 1)]
        counts = Counter(gram for gram in grams if 0 not in gram)
        for gram, count in counts.items():
            code = sum(phone * RADIX**power for power, phone in enumerate(reversed(gram)))
            expected[code] = count / counts.total()
    vector = vectorise(phones, order)
    assert vector.grams.tolist() == sorted(expected)
    np.testing.assert_allclose(vector.values**2, [expected[code] for code in sorted(expected)], rtol=1e-5)


def spoken(labels):
    chance = np.random.default_rng(3)
    return [vectorise(chance.choice([1, 2, 3, 4, label + 1], 150), 2) for label in labels]


def test_svm_on_the_rows_axes_is_the_svm_on_the_ngrams():
    rows, labels = make_rows()
    vectors = spoken(labels)
    trained, scores = trained_on(train_svm, vectors, rows)
    dense = np.zeros((60, len(trained.vocabulary)))
    for row, vector in enumerate(vectors):
        dense[row, np.searchsorted(trained.vocabulary, vector.grams)] = vector.values
    dense -= np.average(dense[TRAINS], axis=0, weights=rows.weights)
    dense /= np.sqrt(np.average(np.sum(dense[TRAINS] ** 2, axis=1), weights=rows.weights))
    for held in np.unique(INNER):
        seen = INNER[TRAINS] != held
        peer = LinearSVC(C=svm.COST).fit(dense[TRAINS][seen], rows.labels[seen], rows.weights[seen])
        expected = peer.decision_function(dense[held == INNER])
        np.testing.assert_allclose(scores[held == INNER], expected, atol=0.02)


@pytest.mark.parametrize("accents", [2, 3])
def test_svm_finds_planted_habits_even_when_an_accent_has_no_training_row(accents):
    rows, labels = make_rows(accents)
    assert np.mean(trained_on(train_svm, spoken(labels), rows)[1].argmax(axis=1) == labels) > 0.95


def test_rows_that_the_svm_only_scores_change_no_weight():
    rows, labels = make_rows()
    vectors, fitted = spoken(labels[TRAINS]), np.arange(48) % 3 > 0
    rows = replace(rows, whole=fitted)
    with_them, scores = svm.train(vectors, rows, fitted)
    alone, own = train_svm([vectors[at] for at in np.flatnonzero(fitted)], rows.where(fitted))
    np.testing.assert_allclose(with_them.weights, alone.weights, atol=1e-6)
    np.testing.assert_allclose(scores[fitted], own, atol=1e-6)
    assert np.mean(scores[~fitted].argmax(axis=1) == rows.labels[~fitted]) > 0.9


@pytest.mark.parametrize("most", [1, 3, 10, 1000])
def test_svm_keeps_the_commonest_ngrams_even_if_many_are_as_common(monkeypatch, most):
    monkeypatch.setattr(svm, "MOST_GRAMS", most)
    rows, labels = make_rows()
    vectors = spoken(labels[TRAINS])
    counts = Counter(gram for vector in vectors for gram in vector.grams.tolist())
    ranked = sorted(counts, key=lambda gram: (-counts[gram], gram))
    assert counts[ranked[0]] == counts[ranked[3]]
    assert train_svm(vectors, rows)[0].vocabulary.tolist() == sorted(ranked[:most])
