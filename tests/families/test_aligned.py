import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import ttest_ind, zscore
from support import predicted

from accent.corpus.table import Table
from accent.errors import AccentError
from accent.identification.aligned.distinctions import distinctions
from accent.identification.aligned.model import SegmentClassifier
from accent.identification.aligned.segments import DURATION, LIKENESS, Measured, part_means, without_voice
from accent.identification.aligned.supervectors import accdist
from accent.identification.aligned.training import fit
from accent.identification.rows import Rows
from accent.identification.scores import given, load_scores
from accent.kaldi.archives import read_integers, stream
from accent.tsv import read_tsv

PHONES = ["_", "a", "b", "c", "d"]


def test_accdist_is_the_standardised_table_of_the_units_that_were_said():
    points = np.random.default_rng(0).normal(size=(9, 13))
    points[4] = np.nan
    table = accdist(points)
    assert np.isnan(table).sum() == 8
    np.testing.assert_allclose(table[~np.isnan(table)], zscore(pdist(np.delete(points, 4, 0))), atol=1e-4)


def test_halves_of_a_segment_share_its_middle_frame():
    means = part_means(np.arange(8.0)[:, None], np.array([4, 3, 1]), 2)
    assert means.tolist() == [[0.5, 2.5], [4.5, 5.5], [7, 7]]


def test_a_linear_distortion_of_the_voice_is_taken_out():
    chance = np.random.default_rng(1)
    expected = chance.normal(size=(20_000, 5))
    distorted = expected @ (np.eye(5) + 0.2 * chance.normal(size=(5, 5))) + 7
    np.testing.assert_allclose(without_voice(distorted, expected, 50), zscore(expected), atol=0.1)


def reading(chance, words, long_a=False, b_as_c=False):
    """Each word is the phones a, b, c and d."""
    phones = np.tile(PHONES[1:], len(words))
    units = [f"{word} {phone} 1" for word in words for phone in PHONES[1:]]
    values = chance.normal(0.3, 0.1, (len(phones), LIKENESS.start + len(PHONES)))
    values[phones == "a", DURATION] += long_a * 0.15
    values[np.array(units) == "one b 1", LIKENESS.start + PHONES.index("c")] += b_as_c * 0.6
    return Measured(phones.tolist(), units, values)


def test_planted_distinctions_come_first():
    chance, accents = np.random.default_rng(2), np.repeat(["drawl", "merger", "plain"], 15)
    speakers = [
        reading(chance, ["one", *"uvwxyz"], accent == "drawl", accent == "merger") for accent in accents
    ]
    rows = list(distinctions(speakers, accents, PHONES))
    first = {row[0]: row for row in reversed(rows)}
    assert first["drawl"][1:4] == ("", "a", "longer")
    assert first["merger"][1:4] == ("one", "b", "more like c")
    shares = np.array([one.values[1, LIKENESS.start + 3] for one in speakers])
    t = ttest_ind(shares[accents == "merger"], shares[accents != "merger"]).statistic
    assert first["merger"][4] == pytest.approx(t * np.sqrt(1 / 15 + 1 / 30), abs=0.01)


def run(tmp_path, measured, labels):
    """The scores of the first 20 rows, from a model of the rest."""
    keys = [f"{row:02}" for row in range(len(labels))]
    columns = {"key": keys, "speaker_key": keys, "accent": labels, "fold": np.arange(len(keys)) // 20}
    table = Table(columns | {"train": np.ones(len(keys), bool), "group": [""] * len(keys)})
    for name in ("baseline.json", "dictionary.json", "final.mdl", "tree"):
        (tmp_path / name).touch()
    fit(
        Rows.of(table, "0", 5, 0),
        lambda keys: [measured[int(key)] for key in keys],
        tmp_path / "model",
        tmp_path,
        tmp_path / "tree",
    )
    return SegmentClassifier(tmp_path / "model").classify(measured[:20])["aligned"]


def test_a_test_passage_with_other_words_is_identified_by_its_phones(tmp_path):
    chance, labels = np.random.default_rng(3), np.tile(["drawl", "plain"], 30)
    texts = [list("pqrstuvwxyz")] * 20 + [["one", *"fghijklmno"]] * 40
    measured = [
        reading(chance, text, *[label == "drawl"] * 2) for text, label in zip(texts, labels, strict=True)
    ]
    scores = run(tmp_path, measured, labels)
    assert np.mean(np.unique(labels)[scores.argmax(axis=1)] == labels[:20]) >= 0.9


def test_a_corpus_that_will_not_align_is_refused(tmp_path):
    with pytest.raises(AccentError, match="Too little of a fold's training speech aligns"):
        run(tmp_path, [None] * 40, np.tile(["a", "b"], 20))


def test_only_rows_with_no_alignment_get_no_answer(fold):
    scores = load_scores(fold / "work/aligned/0/scores.npz")[0]
    speakers = Table.load(fold / "work/data/corpus/utterances.json").find(scores.keys)["speaker"]
    unscored = ~given(scores.scores)
    assert set(predicted(scores)[unscored]) == {""}
    aligned = dict(stream(fold.glob("work/asr/corpus/*/ali.ark"), read_integers))
    assert set(scores.keys[~unscored]) == set(aligned)
    assert {"american0", "scottish0"} <= set(speakers[unscored])


def test_every_accent_is_described(fold):
    rows = read_tsv(fold / "results/distinctive.tsv")
    assert {row["accent"] for row in rows} == {"american", "received", "scottish"}
