"""The graph and the steps through pauses, against Kaldi's plain graph and a search of every frame."""

import shutil

import numpy as np
import pytest
from support import read_speech

from accent.acoustic.lm import estimate_bigram
from accent.kaldi.process import run
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.graph import build_graph, write_sources
from accent.recognition.gmm.pauses import STEP
from accent.recognition.gmm.states import StateScorer, in_turns, turns


def test_with_a_wide_beam_our_graph_gives_the_paths_of_kaldis_own(recognised, plain):
    baseline, keys = recognised.baseline, list(recognised.alignments)[:6]
    lm = estimate_bigram(recognised.transcripts[key] for key in keys[1:])
    lexicon, pause = baseline.pronounce(lm.words), baseline.phones.pause
    build_graph(plain / "ours", baseline.folder, lexicon, lm, pause, 0.5)
    shutil.copytree(plain / "ours", plain / "theirs")
    write_sources(plain, lexicon, lm, pause, 0.5)
    options = ["--read-disambig-syms=markers", "--self-loop-scale=0.1"]
    run(["compile-graph", *options, "tree", "final.mdl", "L.fst", "G.fst", "theirs/HCLG.fst"])

    def search(graph):
        decoder = Decoder(plain / graph, baseline, Search(17, 40, 10**6))
        scorers = [StateScorer(baseline.model)]
        return decoder.decode((scorers, decoder.thin(recognised.features[key])) for key in keys[:2])

    for ours, theirs in zip(search("ours"), search("theirs"), strict=True):
        assert ours.text == theirs.text != ""
        assert np.mean(ours.path == theirs.path) > 0.99


def test_a_long_pause_is_stepped_through_and_changes_no_word(recognised):
    baseline, scorers = recognised.baseline, [StateScorer(recognised.baseline.model)]
    speech = read_speech(recognised.folder / "received 0 (B).wav", 8000)
    [frames] = baseline.features([speech])
    every, skipping = (
        Decoder(recognised.work / "asr/0/graph", baseline, Search(17, 12, 2000, skip))
        for skip in (False, True)
    )
    [plain] = every.decode([(scorers, every.thin(frames))])
    silent = baseline.model.transitions.phone[plain.path] == baseline.phones.pause
    stillest = frames[[np.argmax(np.convolve(silent, np.ones(9), "same"))]]
    paused = np.vstack([frames, stillest.repeat(301, axis=0), frames])
    thinned = skipping.thin(paused)
    assert thinned.kept[len(frames) + 20 :][:260].mean() == 1 / STEP
    gap = np.vstack([frames[~silent][:60], stillest.repeat(12, axis=0), frames[~silent][:60]])
    assert skipping.thin(gap).kept[60:72].all()  # which might be a weak sound under noise
    assert thinned.kept[: len(frames)][~silent].mean() > 0.9
    [full], [quick] = (it.decode([(scorers, it.thin(paused))]) for it in (every, skipping))
    assert quick.text == full.text != ""
    phones = baseline.model.transitions.phone
    assert np.mean(phones[quick.path] == phones[full.path]) > 0.95


@pytest.mark.parametrize("seed", range(5))
def test_each_step_gets_its_turns_score_for_all_the_frames_that_it_stands_for(seed):
    chance = np.random.default_rng(seed)
    frames = chance.normal(size=(chance.integers(1, 1500), 3))
    steps = np.union1d(0, np.flatnonzero(chance.random(len(frames)) < 0.5))
    lengths, scorers = np.diff(steps, append=len(frames)), [lambda own, n=n: own + n for n in range(3)]
    expected = (frames + turns(len(frames), 3)[:, None])[steps] * lengths[:, None]
    np.testing.assert_allclose(np.vstack([*in_turns(scorers, frames, steps, lengths)]), expected)
