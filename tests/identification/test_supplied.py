"""The user's own vectors and estimators, when they are wrong."""

import numpy as np
import pytest

from accent.corpus.table import Table
from accent.errors import AccentError
from accent.identification.estimators import scores_by
from accent.identification.vectors.reading import match

ROWS = Table({"id": ["ann/1", "bob/1"], "path": ["/c/ann/1.wav", "/c/bob/1.wav"]})


def test_kaldis_text_archives_and_embeds_files_are_read_in_any_order(tmp_path):
    (tmp_path / "a.ark").write_text("bob%2F1  [ 3 4 ]\nother  [ 0 0 ]\n")
    np.savez(tmp_path / "b.npz", path=["elsewhere/ann/1.flac"], xvector=[[1, 2]])
    assert match([tmp_path / "a.ark", tmp_path / "b.npz"], ROWS, ROWS).tolist() == [[1, 2], [3, 4]]


def test_the_vectors_of_rows_that_are_left_out_go_to_no_other_row(tmp_path):
    listed = Table({"id": ["ann/1", "bob/1", "cat/1"], "path": [*ROWS["path"], "/c/cat/1.wav"]})
    np.savez(tmp_path / "v.npz", id=["cat/1", "x/1", "bob/1", "ann/1"], vectors=[[3], [9], [2], [1]])
    assert match([tmp_path / "v.npz"], ROWS, listed).tolist() == [[1], [2]]
    np.savez(tmp_path / "v.npz", id=["cat/1"], vectors=[[3]])
    with pytest.raises(AccentError, match="none for the row"):
        match([tmp_path / "v.npz"], ROWS.where(slice(1)), listed)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"id": ["ann/1"], "vectors": [[1.0]]}, 'none for the row "bob/1"'),
        ({"id": ["1", "2"], "vectors": [[1.0], [2]]}, "fits several rows"),
        ({"id": ["ann/1", "bob/1", "ann/1"], "vectors": [[1.0], [2], [3]]}, "a second vector"),
        ({"id": ["ann/1", "bob/1"], "vectors": [[1.0], [np.nan]]}, '"bob/1" must be one row of finite'),
        ({"id": ["ann/1", "bob/1"], "vectors": [[1.0]]}, "cannot be read"),
        ({"names": ["ann/1"]}, "arrays `id`"),
    ],
)
def test_vectors_that_do_not_fit_are_refused_by_name(tmp_path, arrays, message):
    np.savez(tmp_path / "v.npz", **arrays)
    with pytest.raises(AccentError, match=message):
        match([tmp_path / "v.npz"], ROWS, ROWS)


@pytest.mark.parametrize(
    "kind", ["svm.LinearSVC", "ensemble.RandomForestClassifier", "neighbors.NearestCentroid"]
)
def test_any_classifier_is_seeded_and_an_accent_that_it_never_saw_comes_last(tmp_path, kind):
    module, name = kind.split(".")
    (tmp_path / "e.py").write_text(f"from sklearn.{module} import {name} as estimator")
    labels = np.arange(20) % 2 * 2
    vectors = np.eye(3)[labels] + np.random.default_rng(0).normal(0, 0.2, (20, 3))
    first, again = (scores_by(tmp_path / "e.py", vectors, labels, vectors, 3, 0) for _ in range(2))
    assert np.array_equal(first, again) and (first.argmax(1) == labels).all() and (first.argmin(1) == 1).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [("x = 1", "must define estimator"), ("def estimator():\n  1 / 0", r"e\.py line 2: Zero")],
)
def test_a_broken_estimator_is_named(tmp_path, text, message):
    (tmp_path / "e.py").write_text(text)
    with pytest.raises(AccentError, match=message):
        scores_by(tmp_path / "e.py", np.eye(2), np.arange(2), np.eye(2), 2, 0)
