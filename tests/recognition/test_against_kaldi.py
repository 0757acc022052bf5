"""What is computed in NumPy, against Kaldi's own programs and planted answers."""

import io

import numpy as np
import pytest
from support import read_speech

from accent.acoustic.alignment import NO_WORD, align, alignment_lexicon, segment
from accent.acoustic.counts import Counts, StoredCounts, accumulate, add, save_counts
from accent.acoustic.mllr import Mllr, mllr
from accent.kaldi.acoustic import AcousticModel
from accent.kaldi.archives import read_integers, read_matrices, stream, write_matrices
from accent.kaldi.objects import Reader
from accent.kaldi.process import run
from accent.recognition.gmm.decoding import Decoder, Search
from accent.recognition.gmm.map import log_likelihood, map_means, scale_variances
from accent.recognition.gmm.states import StateScorer, columns, turns
from accent.report.phonetics.tokens import tokens


def aligned(recognised):
    return [(recognised.features[key], ids) for key, ids in recognised.alignments.items()]


def exact_counts(means, variances, occupancy):
    """The statistics of frames that have just these means and variances."""
    heard = np.flatnonzero(occupancy)
    moments = np.c_[means, variances + means**2, np.ones(len(means))]
    return Counts(heard, (moments * occupancy[:, None])[heard])


def test_kaldi_reads_a_written_model_and_scores_as_we_do(recognised, plain):
    model = recognised.baseline.model
    model = model.with_means(model.gaussians.means + 0.5)
    model.save(plain / "moved.mdl")
    frames = next(iter(recognised.features.values()))[:200]
    command = ["gmm-compute-likes", "moved.mdl", "ark:-", "ark:likes"]
    run(command, feed=lambda file: write_matrices(file, [("a", frames)]))
    with (plain / "likes").open("rb") as file:
        excess = dict(read_matrices(file))["a"] - StateScorer(model)(frames)[:, columns(model)]
    # The sum over a state's Gaussians lies between the best one and so many times the best one.
    assert np.all(excess > -0.02) and np.all(excess < np.log(model.sizes) + 0.02)
    assert AcousticModel.load(plain / "moved.mdl").gaussians.means == pytest.approx(
        model.gaussians.means, abs=1e-4
    )


def test_models_that_take_turns_search_as_kaldi_does_on_their_spliced_scores(recognised, plain, monkeypatch):
    model, graph = recognised.baseline.model, recognised.work / "asr/0/graph"
    adapted = mllr(model, recognised.baseline.regression_tree, accumulate(model, aligned(recognised)), 1000)
    scorers, frames = (
        [StateScorer(model), StateScorer(adapted)],
        np.vstack([*recognised.features.values()][:2]),
    )
    spliced = np.array([it(frames) for it in scorers])[turns(len(frames), 2), np.arange(len(frames))]
    search = Search(17, 12, 2000)
    (plain / "HCLG.fst").symlink_to(graph / "HCLG.fst")
    files = ["final.mdl", "HCLG.fst", "ark:-", "ark:words", "ark:path"]
    run(
        ["decode-faster-mapped", *search.options(), *files],
        feed=lambda file: write_matrices(file, [("a", spliced[:, columns(model)])]),
    )
    theirs, decoder = (
        dict(stream([plain / "path"], read_integers))["a"],
        Decoder(graph, recognised.baseline, search),
    )
    both, alone = decoder.decode((own, decoder.thin(frames)) for own in (scorers, scorers[:1]))
    assert np.mean(both.path == theirs) > 0.99 > np.mean(alone.path == theirs)

    monkeypatch.setattr("accent.recognition.gmm.decoding.PIECE", 400)
    monkeypatch.setattr("accent.recognition.gmm.decoding.CUT_REGION", 200)
    (pieced,) = decoder.decode([(scorers, decoder.thin(frames))])
    assert len(decoder.thin(frames).pieces) > 2 and len(pieced.path) == len(frames)
    assert np.mean(model.transitions.phone[pieced.path] == model.transitions.phone[theirs]) > 0.7


def test_segments_are_kaldis(recognised, plain):
    printed = run(["ali-to-phones", "--write-lengths", "final.mdl", "ark:ali.ark", "ark,t:-"]).stdout
    lexicon = alignment_lexicon(recognised.baseline, recognised.transcripts.values())
    for line in io.BytesIO(printed):
        key, *numbers = line.decode().replace(";", "").split()
        words = recognised.transcripts[key]
        segments = segment(recognised.baseline, recognised.alignments[key], words, lexicon)
        assert np.c_[segments.phones, segments.lengths].ravel().tolist() == list(map(int, numbers))
        assert set(segments.phones[segments.words == NO_WORD]) <= {recognised.baseline.phones.pause}
        for place, word in enumerate(words):
            assert tuple(segments.phones[segments.words == place]) in lexicon[word]


def test_a_word_with_no_pronunciation_gets_no_formants(recognised):
    key, baseline = next(iter(recognised.alignments)), recognised.baseline
    words = recognised.transcripts[key]
    lexicon = {**alignment_lexicon(baseline, [words]), max(words, key=len): [(baseline.phones.garbage,)]}
    path = align(baseline, [(key, recognised.features[key])], {key: words}, lexicon)[key]
    speech = read_speech(recognised.folder / f"{recognised.table.find([key])['id'][0]}.wav", 8000)
    found = list(tokens(baseline, lexicon, path, words, speech, {"gender": "m", "start": 0, "length": 99}))
    assert {it.f1 for it in found if it.word == max(words, key=len)} == {None} and any(it.f1 for it in found)


def test_aligning_only_hopeless_speech_is_no_error(recognised):
    frames, transcripts = next(iter(recognised.features.values()))[:10], {"a": ["strengths"] * 9}
    lexicon = alignment_lexicon(recognised.baseline, transcripts.values())
    assert align(recognised.baseline, [("a", frames)], transcripts, lexicon) == {}


def test_mllr_is_gmm_est_regtree_mllr(recognised, plain, monkeypatch):
    monkeypatch.setattr("accent.acoustic.mllr.HEARD_SHARE", 0)  # Kaldi has no such guard
    model, tree = recognised.baseline.model, recognised.baseline.regression_tree
    (plain / "speakers").write_text(f"all {' '.join(recognised.alignments)}\n")
    run(["ali-to-post", "ark:ali.ark", "ark:post"])
    options = ["--mllr-min-count=6000", "--mllr-use-regtree=true", "--spk2utt=ark:speakers"]
    run(["gmm-est-regtree-mllr", *options, "final.mdl", "ark:feats.ark", "ark:post", "regtree", "ark:out"])
    (plain / "transforms").write_bytes((plain / "out").read_bytes().removeprefix(b"all "))
    reader = Reader(plain / "transforms")
    reader.expect("<MLLRXFORM>", "<NUMXFORMS>")
    count, _, _ = reader.integer(), reader.token(), reader.integer()
    transforms = np.array([(reader.token(), reader.array())[1] for _ in range(count)])
    reader.expect("<BCLASS2XFORMS>")
    own = transforms[reader.integers()[tree.leaf]]
    theirs = np.einsum("gij,gj->gi", own[..., :-1], model.gaussians.means) + own[..., -1]

    ours = mllr(model, tree, accumulate(model, aligned(recognised)), 6000).gaussians.means
    deviation = np.sqrt(model.gaussians.variances)
    assert count > 1 and np.abs((theirs - model.gaussians.means) / deviation).mean() > 0.1
    assert np.abs((ours - theirs) / deviation).max() < 0.02


@pytest.mark.parametrize("transforms", [1, 3])
def test_each_mean_moves_by_the_transform_of_its_leaf(recognised, transforms):
    model, tree = recognised.baseline.model, recognised.baseline.regression_tree
    moves = np.random.default_rng(0).normal(size=(transforms, 39, 40))[
        np.arange(len(tree.members)) % transforms
    ]
    means, own = model.gaussians.means, moves[tree.leaf]
    expected = means + np.einsum("gij,gj->gi", own[..., :-1], means) + own[..., -1]
    assert Mllr(model, tree).moved(moves).gaussians.means == pytest.approx(expected)


def test_planted_transforms_are_recovered_and_a_starved_class_takes_its_parents(recognised):
    model, tree = recognised.baseline.model, recognised.baseline.regression_tree
    means, variances = model.gaussians.means, model.gaussians.variances
    random = np.random.default_rng(0)
    planted = means @ (np.eye(39) + 0.05 * random.normal(size=(39, 39))) + random.normal(size=39)
    speech = tree.leaf > 0
    occupancy = np.where(speech, 50.0, 0)
    occupancy[tree.leaf == 1] = 0
    adapted = mllr(model, tree, exact_counts(planted, variances, occupancy), 1000)
    assert adapted.gaussians.means == pytest.approx(planted, abs=1e-4)

    # Silence goes another way, and speech, which has a transform of its own, is not drawn after it.
    planted[~speech] += 5
    counts = exact_counts(planted, variances, np.full(len(means), 50.0))
    assert mllr(model, tree, counts, 50 * speech.sum()).gaussians.means[speech] == pytest.approx(
        planted[speech], abs=1e-4
    )
    assert mllr(model, tree, counts, counts.frames + 1) is model
    assert mllr(model, tree, counts, 1000, prior_frames=1e12).gaussians.means == pytest.approx(
        means, abs=0.01
    )


def test_many_frames_of_few_gaussians_determine_no_transform(recognised):
    model, tree = recognised.baseline.model, recognised.baseline.regression_tree
    means, variances = model.gaussians.means, model.gaussians.variances
    assert (
        mllr(model, tree, exact_counts(means + 1, variances, 1e4 * (np.arange(len(means)) < 20)), 1000)
        is model
    )


def test_map_and_variance_scaling_by_hand(recognised):
    model, tree = recognised.baseline.model, recognised.baseline.regression_tree
    means, variances = model.gaussians.means, model.gaussians.variances
    occupancy = np.full(len(means), 30.0)
    assert map_means(
        model, exact_counts(means + 1, variances, occupancy), 10
    ).gaussians.means == pytest.approx(means + 0.75)
    wider = exact_counts(means, 2 * variances, occupancy)
    scaled = scale_variances(model, tree, wider, 1e-6)
    assert scaled.gaussians.variances == pytest.approx(2 * variances)
    gain = (log_likelihood(scaled, wider) - log_likelihood(model, wider)) / wider.frames
    assert gain == pytest.approx(39 * (1 - np.log(2)) / 2)


def test_statistics_add_up_and_survive_their_file(recognised, tmp_path):
    model, pairs = recognised.baseline.model, aligned(recognised)[:4]
    whole, parts = accumulate(model, pairs), add(model, ((accumulate(model, [pair]), 1) for pair in pairs))
    assert whole.frames == pytest.approx(sum(len(frames) for frames, _ in pairs))
    assert parts.sums == pytest.approx(whole.sums, rel=1e-4, abs=1e-2)
    save_counts(tmp_path / "counts.npz", {"a": whole, "none": add(model, [])})
    stored = StoredCounts([tmp_path / "counts.npz"])
    assert stored["a"].sums == pytest.approx(whole.sums, rel=3e-3, abs=1e-3) and not stored["none"].frames
