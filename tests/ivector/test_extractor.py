import numpy as np
import pytest
from scipy.linalg import subspace_angles

from accent.identification.ivector import batched, binaries
from accent.identification.ivector.extractor import Extractor, principal_start
from accent.identification.ivector.ubm import Statistics
from accent.kaldi.archives import read_vectors, stream
from accent.kaldi.gmm import DiagonalGmm

SIZE, WIDTH, RANK = 8, 6, 4


@pytest.fixture
def planted(tmp_path):
    """Utterances of very different lengths, drawn from a known total-variability model."""
    rng = np.random.default_rng(0)
    means, variances = 6 * rng.normal(size=(SIZE, WIDTH)), rng.uniform(0.5, 2, (SIZE, WIDTH))
    ubm = DiagonalGmm(np.full(SIZE, 1 / SIZE), means, variances)
    truth = 0.4 * rng.normal(size=(SIZE, WIDTH, RANK))
    utterances = []
    for number in range(300):  # more than one block
        which = rng.choice(SIZE, rng.integers(10, 200), p=rng.dirichlet(np.ones(SIZE)))
        shifts = (truth @ rng.normal(size=RANK))[which] + rng.normal(size=(len(which), WIDTH))
        utterances.append((f"u{number:03}", (means[which] + shifts * np.sqrt(variances[which])).astype("f")))
    ubm.save(tmp_path / "ubm")
    binaries.write_posteriors(tmp_path / "ubm", SIZE, utterances, tmp_path / "post.scp")
    return ubm, truth, utterances, np.array([Statistics(ubm)(frames) for _, frames in utterances])


def kaldi_ivectors(path, utterances):
    binaries.write_ivectors(path, utterances, path.parent / "post.scp", path.parent / "ivectors")
    return np.array([vector for _, vector in stream([path.parent / "ivectors"], read_vectors)])


def test_em_raises_the_likelihood_and_finds_the_planted_space(planted):
    ubm, truth, _, statistics = planted
    models = [principal_start(statistics, ubm, RANK + 1, seed=0)]
    for _ in range(3):
        models.append(batched.em_pass(models[-1], statistics))
    assert (
        np.diff([sum(block[-1] for block in batched._posteriors(model, statistics)) for model in models]) > 0
    ).all()
    found = models[2].total_variability.reshape(SIZE * WIDTH, -1)
    assert subspace_angles(found, truth.reshape(-1, RANK)).max() < 0.1


@pytest.mark.parametrize("dim", [5, 12])
def test_kaldi_extracts_the_same_ivectors_from_the_batched_engines_file(planted, tmp_path, dim):
    ubm, _, utterances, statistics = planted
    batched.em_pass(principal_start(statistics[:8], ubm, dim, seed=0), statistics).save(tmp_path / "ie", ubm)
    ours = np.array(list(batched.extract(Extractor.load(tmp_path / "ie", ubm), statistics)))
    theirs = kaldi_ivectors(tmp_path / "ie", utterances)
    cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    assert cosines.min() > 0.9999


def test_both_engines_take_the_same_em_step(planted, tmp_path):
    ubm, _, utterances, statistics = planted
    start = principal_start(statistics, ubm, 7, seed=0)
    start.save(tmp_path / "old", ubm)
    binaries.extractor_pass(tmp_path / "old", tmp_path / "new", utterances, tmp_path / "post.scp")
    theirs, ours = Extractor.load(tmp_path / "new", ubm), batched.em_pass(start, statistics)
    assert ours.offset == pytest.approx(theirs.offset, rel=1e-3)
    # The two may differ by a rotation, which inner products do not see.
    first, second = (
        np.array(list(batched.extract(ours, statistics))),
        kaldi_ivectors(tmp_path / "new", utterances),
    )
    np.testing.assert_allclose(first @ first.T, second @ second.T, atol=0.03)
