"""Rescored lattices, against Kaldi's own search."""

import numpy as np
import pytest

from accent.acoustic.counts import accumulate
from accent.acoustic.mllr import mllr
from accent.kaldi.lattice import pack, unpack
from accent.recognition.gmm import decoding
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.states import Reached, StateScorer, turns


@pytest.fixture(scope="module")
def scorers(recognised):
    model, tree = recognised.baseline.model, recognised.baseline.regression_tree
    counts = accumulate(
        model, [(recognised.features[key], ids) for key, ids in recognised.alignments.items()]
    )
    return [StateScorer(model), StateScorer(mllr(model, tree, counts, 1000, 3 * counts.frames))]


def decoder(recognised, beam, lattice_beam):
    return Decoder(
        recognised.work / "asr/0/graph", recognised.baseline, Search(17, beam, 10**6, lattice_beam)
    )


def prepared(search, scorer, features):
    """By way of the form in which a run stores them."""
    found = search.lattices([(scorer, frames) for frames in features])
    return [search.paths(unpack(pack(own)), frames) for own, frames in zip(found, features, strict=True)]


def test_the_reached_states_score_as_all_states_do(recognised, scorers):
    frames, chance = max(recognised.features.values(), key=len), np.random.default_rng(0)
    times = np.sort(np.r_[np.arange(37, len(frames)), chance.integers(37, len(frames), 2000)])
    pdfs = chance.integers(len(scorers[0].model.sizes), size=len(times))
    whole, turn = np.array([scorer(frames) for scorer in scorers]), turns(len(frames), 2)
    assert len(set(turn)) == 2
    assert Reached(scorers[0].model, frames, times, pdfs)(scorers) == pytest.approx(
        whole[turn[times], times, pdfs], abs=0.02
    )


@pytest.mark.parametrize(("rescored_by", "lattice_beam"), [(0, 2), (1, 16)])
def test_a_lattice_gives_the_path_that_a_search_finds(recognised, scorers, rescored_by, lattice_beam):
    """For the model that made it, and for another if it is deep enough."""
    features, scorer = [own[:300] for own in recognised.features.values()][:12], scorers[rescored_by]
    search = decoder(recognised, 20, lattice_beam)
    lattices = prepared(search, scorers[0], features)
    searched = search.decode(([scorer], frames) for frames in features)
    for paths, theirs in zip(lattices, searched, strict=True):
        ours = search.rescore([scorer], paths)
        assert ours.text == theirs.text != "" and np.mean(ours.path == theirs.path) > 0.95
    if rescored_by:
        assert any(
            search.rescore(scorers[:1], own).text != it.text
            for own, it in zip(lattices, searched, strict=True)
        )


def test_of_two_lattices_the_cheaper_path_wins(recognised, scorers):
    features, search = [own[:300] for own in recognised.features.values()][:6], decoder(recognised, 20, 0.1)
    first, second = (prepared(search, scorer, features) for scorer in scorers)
    for scorer, own in zip(scorers, (first, second), strict=True):
        both = [search.rescore([scorer], *pair).text for pair in zip(first, second, strict=True)]
        assert both == [search.rescore([scorer], paths).text for paths in own]
    assert search.rescore(scorers[:1], []) is None


def test_a_long_utterance_is_rescored_piece_by_piece(recognised, scorers, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE", 400)
    monkeypatch.setattr(decoding, "CUT_REGION", 200)
    frames, search = np.concatenate(list(recognised.features.values())[:2]), decoder(recognised, 16, 2)
    (paths,), (searched,) = prepared(search, scorers[0], [frames]), search.decode([(scorers[:1], frames)])
    rescored = search.rescore(scorers[:1], paths)
    assert len(paths) > 2 and rescored.text == searched.text and len(rescored.path) == len(frames)
