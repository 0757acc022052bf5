import itertools
from collections import Counter

import numpy as np
import pytest

from accent.config.backends import BackendSettings
from accent.identification.backends.fitted import unit
from accent.identification.backends.genetic import evolve
from accent.identification.backends.voting import choose, groups, vote


def voters(skills, rows=200, classes=5, seed=0):
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    scores = random.normal(size=(len(skills), rows, classes)) + np.multiply.outer(
        skills, np.eye(classes)[labels]
    )
    return unit(scores - scores.mean(axis=2, keepdims=True)), labels


def test_the_majority_wins_and_the_mean_score_breaks_ties():
    scores, _ = voters([0] * 4)
    for row, winner in zip(scores.swapaxes(0, 1), vote(scores).argmax(axis=1), strict=True):
        votes = Counter(row.argmax(axis=1).tolist())
        assert winner == max(votes, key=lambda label: (votes[label], row[:, label].mean()))


@pytest.mark.parametrize("seed", range(3))
def test_the_genetic_algorithm_finds_a_planted_mask(seed):
    planted = np.random.default_rng(seed).random(40) < 0.3
    assert evolve(lambda masks: (masks == planted).sum(axis=1), 40, seed).tolist() == planted.tolist()


def test_the_genetic_algorithm_never_gives_an_empty_mask():
    assert evolve(lambda masks: -masks.sum(axis=1), 6, 0).sum() == 1
    assert evolve(lambda masks: -masks.sum(axis=1), 1, 0).tolist() == [True]


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_choice_equals_brute_force(seed):
    scores, labels = voters(np.linspace(-0.5, 1.2, 9), seed=seed)

    def right(mask):
        return np.sum(vote(scores[np.array(mask)]).argmax(axis=1) == labels)

    best = max(right(mask) for mask in itertools.product([False, True], repeat=9) if any(mask))
    assert right(choose(scores, labels, np.arange(200), seed, cautious=False)) == best


def test_the_cautious_choice_drops_bad_voters_and_keeps_equal_ones():
    scores, labels = voters([1] * 12 + [0] * 6)
    assert choose(scores, labels, np.arange(200), 0).tolist() == [True] * 12 + [False] * 6


def test_groups_are_the_rows_of_the_papers_table():
    pairings = BackendSettings().pairings * 2
    sizes = {name: len(places) for name, places in groups(pairings).items()}
    assert sizes == dict.fromkeys(pairings, 2) | {"lda+sda": 4, "lda+sda+nca": 6}
    assert list(groups(["lda-lda"])) == ["lda-lda"]
