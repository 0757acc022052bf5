import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn import metrics

from accent.corpus.table import Table
from accent.identification.scores import TEST, ScoreTable
from accent.report.accuracy import Results


@pytest.fixture(scope="module")
def case():
    """Uneven accents and speakers in two folds, with a part that is not tested."""
    random = np.random.default_rng(0)
    speakers = np.repeat(np.arange(40), random.integers(2, 6, 40))
    labels, folds = random.choice(3, 40, p=[0.5, 0.3, 0.2])[speakers], speakers % 2
    accents, keys = np.array(["a", "b", "c"]), np.array([f"u{row:03}" for row in range(len(speakers))])
    tested = np.append(speakers[1:] == speakers[:-1], False)
    columns = {
        "key": keys,
        "id": keys,
        "speaker": speakers,
        "speaker_key": speakers,
        "accent": accents[labels],
    }
    columns |= {
        "gender": np.where(speakers < 10, "f", "m"),
        "fold": folds,
        "fold_name": folds,
        "test": tested,
        "seconds": 1.0 + np.arange(len(keys)) % 3,
    }
    results = Results(Table(columns), seed=0)
    scores = log_softmax(np.eye(3)[labels] + random.normal(size=(len(keys), 3)), axis=1)
    for fold in (0, 1):
        used, inner = tested | (folds != fold), np.where(folds == fold, TEST, 0)
        results.add([ScoreTable("fused", keys[used], accents, scores[used], inner[used])])
        results.add([ScoreTable("ivector", keys[used], accents, np.eye(3)[labels][used], inner[used])], True)
    return results, scores[tested], labels[tested], speakers[tested]


def test_figures_agree_with_scikit_learn(case):
    results, scores, labels, speakers = case
    fused, perfect = results.accuracy()
    predicted = scores.argmax(axis=1)
    weighted = scores * results.rows["seconds"][:, None]
    pooled = [weighted[speakers == s].sum(axis=0).argmax() == labels[speakers == s][0] for s in range(40)]
    name, n, accuracy, low, high, balanced, per_speaker, count, _, _, log_loss, _ = fused
    assert (name, n, count) == ("fused", len(labels), 40)
    assert low < accuracy < high
    assert accuracy == pytest.approx(100 * metrics.accuracy_score(labels, predicted), abs=0.01)
    assert balanced == pytest.approx(100 * metrics.balanced_accuracy_score(labels, predicted), abs=0.01)
    assert per_speaker == pytest.approx(100 * np.mean(pooled), abs=0.01)
    assert log_loss == pytest.approx(metrics.log_loss(labels, np.exp(scores)), abs=1e-4)
    assert perfect[2:10] == (100, 100, 100, 100, 100, 40, 100, 0)
    counts = [row[3] for row in results.confusions() if row[0] == "fused"]
    assert counts == metrics.confusion_matrix(labels, predicted).ravel().tolist()


def test_genders_and_comparisons_use_the_right_rows(case):
    results, scores, labels, speakers = case
    right = scores.argmax(axis=1) == labels
    women = next(row for row in results.by_gender() if row[:2] == ("fused", "f"))
    assert women[2:4] == pytest.approx((np.sum(speakers < 10), 100 * right[speakers < 10].mean()), abs=0.01)
    ((first, second, difference, _, high, p, _),) = results.comparisons()
    assert (first, second, difference) == (
        "fused",
        "ivector",
        pytest.approx(100 * right.mean() - 100, abs=0.01),
    )
    assert high < 0 and p < 0.001
