import functools
from types import SimpleNamespace

import numpy as np
import pytest
from support import predicted

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import GAUSSIANS, STATES, ContextFreeModel
from accent.acoustic.counts import Counts, StoredCounts, save_counts
from accent.acoustic.lm import estimate_bigram
from accent.corpus.table import Table
from accent.identification.phonotactic.adaptation import EXAGGERATION, grouped_means
from accent.identification.phonotactic.model import PhoneClassifier
from accent.identification.phonotactic.recognisers import PhoneSearch, compile_graph, load_phones, recognise
from accent.identification.phonotactic.training import fit
from accent.identification.rows import Rows
from accent.identification.scores import TEST, load_scores
from accent.identification.validation import Validation
from accent.kaldi.archives import read_halves, stream
from accent.kaldi.gmm import DiagonalGmm
from accent.workflow.steps import phones as steps


def test_planted_phones_are_recognised_in_both_phases(tmp_path):
    chance = np.random.default_rng(0)
    centres = 10 * chance.normal(size=(4 * STATES, 6))
    means = np.tile(centres, (GAUSSIANS, 1))
    model = DiagonalGmm(np.ones(len(means)), means, np.ones_like(means)).rows().reshape(GAUSSIANS, -1, 13)
    (tmp_path / "graph").write_bytes(compile_graph(list("_abc"), estimate_bigram([list("_ab_")])))
    said = [1, 2, 2, 4, 3, 1]  # c is in no transcript
    states = [(phone - 1) * STATES + state for phone in said for state in range(STATES)]
    frames = np.repeat(centres[states], chance.integers(2, 6, len(states)), axis=0).astype(np.float32)
    whole, single, none = recognise(tmp_path / "graph", [(frames[:end], [model]) for end in (None, 1, 0)])
    assert whole[0].tolist() == [*said, 0, *said, 0]
    assert single[0].tolist() == [1, 0, 0]
    assert none[0].tolist() == [0, 0]
    assert recognise(tmp_path / "graph", []) == []
    [turns] = recognise(tmp_path / "graph", [(frames, [model] * 3)], PhoneSearch(in_turns=True))
    assert [heard.tolist() for heard in turns] == [[*said, 0]] * 3


def test_accents_that_differ_least_share_a_recogniser():
    merged = SimpleNamespace(weights=np.array([1, 0]), variances=np.ones((2, 1)))
    means = np.array([[10, 0], [11, 50], [15, 0], [11.2, -50], [5, 0]])[..., None]
    groups, sets = grouped_means(merged, {TEST: means, 0: 2 * means}, 3)
    assert groups == [0, 1, 0, 2]
    assert sets[0][:, 0, 0] == pytest.approx(20 + 2 * EXAGGERATION * np.array([0, 1.1, 5, -5]))
    assert grouped_means(merged, {TEST: means}, 4)[0] == [0, 1, 2, 3]


def test_merging_keeps_each_states_mean_and_variance(fold):
    baseline, compact = (
        Baseline(fold / "work/asr/baseline"),
        ContextFreeModel.load(fold / "work/asr/context-free.npz"),
    )
    model, states = baseline.model, len(compact.phones) * STATES
    whole, pdf = model.gaussians, np.repeat(np.arange(len(model.sizes)), model.sizes)
    for state in range(STATES, states):
        phone = baseline.phones.names.index(compact.phones[state // STATES])
        emits = (model.transitions.phone == phone) & (model.transitions.state == state % STATES)
        own = np.isin(pdf, model.transitions.pdf[emits])
        expected = np.c_[whole.means, whole.variances + whole.means**2][own]
        merged = np.c_[compact.means, compact.variances + compact.means**2][state::states]
        np.testing.assert_allclose(
            compact.weights[state::states] @ merged,
            np.average(expected, axis=0, weights=(whole.weights * model.sizes[pdf])[own]),
            atol=1e-6,
        )


def rerun(fold, folder, table, counts):
    """Fold 0 again, step by step, with other labels or statistics."""
    work, given = fold / "work", {"heard": table, "fold": "0", "rows": Rows.of(table, "0", 4, 0)}
    shared = {"context_free": work / "asr/context-free.npz", "recognisers": folder / "recognisers"}
    given |= shared | {"baseline": work / "asr/baseline"}
    alignments = sorted(work.glob("asr/corpus/*/ali.ark"))
    steps.adapt(**given, corpus=table, min_frames=500, most=5, counts=counts, alignments=alignments)
    steps.decode(
        given["baseline"],
        **shared,
        features=sorted(work.glob("data/corpus/*/mfcc.ark")),
        phones=folder / "phones.npz",
    )
    read, rows = functools.partial(load_phones, phones=[folder / "phones.npz"]), given["rows"]
    validation = Validation(
        lambda rows, model: fit(rows, read, model, 4, given["baseline"], **shared),
        PhoneClassifier,
        read,
        True,
    )
    validation.run(rows, rows, table.where(table["fold"] == 0), folder / "m", folder / "scores.npz")
    return load_scores(folder / "scores.npz")


@pytest.fixture
def table(fold):
    rows = Table.load(fold / "work/data/corpus/utterances.json")
    return Table(rows.columns | {"clip": np.zeros(len(rows), int)})


def test_no_recogniser_decodes_a_speaker_who_adapted_it(fold, table, tmp_path):
    paths = sorted(fold.glob("work/asr/corpus/*/counts.npz"))
    before = rerun(fold, tmp_path / "before", table, paths)[0]
    counts = dict(StoredCounts(paths))
    for speaker in table.find(before.keys[np.isin(before.inner, [0, TEST])])["speaker_key"]:
        if speaker in counts:
            counts[speaker] = Counts(counts[speaker].gaussians, np.abs(counts[speaker].sums))
    save_counts(tmp_path / "spoiled.npz", counts)
    rerun(fold, tmp_path / "after", table, [tmp_path / "spoiled.npz"])

    def heard(name):
        return map(np.concatenate, load_phones(before.keys.tolist(), [tmp_path / name / "phones.npz"]))

    same = list(map(np.array_equal, heard("before"), heard("after"), strict=True))
    assert same == (before.inner == 0).tolist()


def test_labels_that_mean_nothing_score_at_chance_on_the_training_speakers(fold, table, tmp_path):
    right = []
    for seed in range(3):
        labels = table["accent"].copy()
        labels[table["fold"] == 1] = np.random.default_rng(seed).permutation(labels[table["fold"] == 1])
        shuffled = Table(table.columns | {"accent": labels})
        systems = rerun(
            fold, tmp_path / str(seed), shuffled, sorted(fold.glob("work/asr/corpus/*/counts.npz"))
        )
        right += [(predicted(system) == labels)[~system.is_test] for system in systems]
    assert np.mean(right) < 0.5


def test_without_transcripts_the_baseline_alone_recognises(fold, table, tmp_path):
    systems = rerun(fold, tmp_path, table, [])
    assert [s.system for s in systems] == [
        "phonotactic",
        *(f"phonotactic/{name}" for name in ("baseline", "pooled", "clips")),
    ]
    assert len(systems[0].keys) == len(dict(stream(fold.glob("work/data/corpus/*/mfcc.ark"), read_halves)))
