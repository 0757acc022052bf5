"""The manual's page on identifying accents, with vectors both ways and a comparison."""

import shutil

import numpy as np
import pytest
from experiment import IDENTIFY, edit_manifest, write_corpus
from manual import follow
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import accent

from accent.kaldi import process
from accent.tsv import read_tsv

LABELS = {"received": "<b>x</b>", "scottish": "scottish", "american": "american"}


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    write_corpus(folder := tmp_path_factory.mktemp("manual"))
    edit_manifest(folder, lambda rows: [row | {"accent": LABELS[row["accent"]]} for row in rows])
    rows = read_tsv(folder / "manifest.tsv")
    planted = [np.eye(9)[list(LABELS.values()).index(row["accent"])] for row in rows]
    vectors = planted + np.random.default_rng(0).normal(0, 0.05, (24, 9))
    np.savez(folder / "xvectors.npz", id=[row["speaker"] for row in rows][::-1], vectors=vectors[::-1])
    (folder / "ann").mkdir()
    for source, name in (("scottish0", "new"), ("american0", "ann/1"), ("american1", "ann/2")):
        shutil.copy(folder / f"{source}.wav", folder / f"{name}.wav")
    smaller = {name: IDENTIFY[name] for name in ("folds", "inner_folds")} | {"systems": ["ivector"]}
    return folder, follow(
        "identify.md", folder, smaller | {"ivector": IDENTIFY["ivector"] | {"engine": "batched"}}
    )


def test_vectors_come_out_under_the_users_ids_and_embed_gives_the_same(followed):
    folder, _ = followed
    run, embedded = np.load(folder / "mine/results/vectors/ivector.npz"), np.load(folder / "new.npz")
    by_id = dict(zip(run["id"].tolist(), run["vectors"], strict=True))
    assert sorted(by_id) == sorted(row["path"] for row in read_tsv(folder / "manifest.tsv"))
    assert embedded["path"].tolist() == ["new.wav", "ann/1.wav", "ann/2.wav"]
    np.testing.assert_allclose(embedded["ivector"][0], by_id["scottish0.wav"], atol=1e-3)
    copied = process.run(
        ["copy-vector", "ark:-", "ark,t:-"], feed=(folder / "mine/results/vectors/ivector.ark").read_bytes()
    )
    archive = {key: values for key, _, *values, _ in map(str.split, copied.stdout.decode().splitlines())}
    assert list(archive) == sorted(by_id)
    np.testing.assert_allclose(np.array(archive["american3.wav"], float), by_id["american3.wav"], atol=1e-4)
    assert "american3.wav american3\n" in (folder / "mine/results/vectors/utt2spk").read_text()
    assert (
        "new.npz exists already"
        in accent("embed", "mine/results/model", "new.wav", "-o", "new.npz", cwd=folder, check=False).stderr
    )


def test_embed_takes_ids_and_speakers_from_a_table_and_keeps_a_row_for_a_bad_file(followed):
    (folder := followed[0]).joinpath("ids.csv").write_text(
        "path,id,speaker\nann/1.wav,one,ann\nids.csv,two,ann"
    )
    options = ["-o", "ann.npz", "--ids", "ids.csv", "--kaldi", "kaldi"]
    done = accent("embed", "mine/results/model", "ann/1.wav", "ids.csv", *options, cwd=folder, check=False)
    found = np.load(folder / "ann.npz")
    assert done.returncode == 1 and (folder / "kaldi/utt2spk").read_text() == "one ann\n"
    assert found["id"].tolist() == ["one", "two"] and np.isnan(found["ivector"][:, 0]).tolist() == [
        False,
        True,
    ]


def test_the_users_vectors_and_estimator_are_tested_like_ours(followed):
    folder, _ = followed
    accuracy = {row["system"]: row for row in read_tsv(folder / "other/results/accuracy.tsv")}
    assert all(
        float(accuracy[name]["accuracy"]) > 90
        for name in ("vectors", "fused-with-vectors", "vectors/own/logistic")
    )
    assert accuracy["fused"] == next(iter(read_tsv(folder / "mine/results/accuracy.tsv")))
    rows = [
        row
        for row in read_tsv(folder / "other/results/predictions.tsv")
        if row["system"] == "ivector/own/logistic"
    ]
    vectors = np.load(folder / "other/work/ivector/0/vectors.npy")
    labels, tested = np.array([row["accent"] for row in rows]), np.array([row["fold"] == "0" for row in rows])
    peer = make_pipeline(StandardScaler(), LogisticRegression(alpha=10)).fit(
        vectors[~tested], labels[~tested]
    )
    assert [row["predicted"] for row in rows if row["fold"] == "0"] == peer.predict(vectors[tested]).tolist()


def test_the_comparison_names_what_differs(followed):
    shown = " ".join(followed[1][-1].split())
    assert "vectors [] [" in shown and "backends.estimators" in shown and " seed " not in shown
    assert "+0.0 (0.0 to 0.0) 1" in shown.partition(" fused 24 ")[2]


def test_in_a_browser_a_label_stays_text_and_points_name_their_speakers(followed, browse):
    page = browse(followed[0] / "mine/results/report.html")
    assert page.locator("#speaker-table td", has_text="<b>x</b>").count() >= 8
    assert not page.locator("b", has_text="x").filter(has_not_text=" ").filter(has_not_text=".").count()
    page.locator(".point").first.dispatch_event("click")
    assert page.locator("#picked").inner_text()[:8] in ("received", "scottish", "american")
