import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from accent.identification.ivector import binaries
from accent.identification.ivector.codebook import grow, nearest, sample_frames
from accent.identification.ivector.features import Features
from accent.identification.ivector.ubm import Statistics, em_pass, from_codebook
from accent.kaldi.archives import kaldi_io
from accent.kaldi.gmm import DiagonalGmm


def clusters(centres, count, spread, seed=0):
    rng = np.random.default_rng(seed)
    picked = centres[rng.integers(len(centres), size=count)]
    return (picked + spread * rng.normal(size=picked.shape)).astype(np.float32)


CORNERS = np.array([[x, y, z] for x in (-9, 9) for y in (-6, 6) for z in (-4, 4)], dtype=float)


def test_lbg_finds_planted_centres():
    codes = grow(clusters(CORNERS, 2400, 0.5), 8)
    assert sorted(nearest(CORNERS, codes)) == list(range(8))
    np.testing.assert_allclose(codes[nearest(CORNERS, codes)], CORNERS, atol=0.15)


def test_lbg_approaches_the_optimal_quantiser_of_a_normal():
    frames = np.random.default_rng(0).normal(size=(1200, 1)).astype(np.float32)
    np.testing.assert_allclose(np.sort(grow(frames, 4)[:, 0]), [-1.510, -0.453, 0.453, 1.510], atol=0.12)


def test_sizes_share_their_splitting():
    matrices = np.array_split(clusters(CORNERS, 20000, 3), 17)
    small, large = (sample_frames(matrices, 20000, size) for size in (4, 16))
    np.testing.assert_array_equal(grow(large, 16, grow(small, 4)), grow(large, 16))


@pytest.mark.parametrize("total", [1, 2, 55, 600, 601, 9999])
def test_a_sample_holds_no_frame_twice(total):
    frames = sample_frames(np.array_split(np.arange(total)[:, None], 7), total, 2)
    assert len(np.unique(frames)) == len(frames) == min(total, 600)


def test_repeated_frames_give_a_usable_ubm():
    frames = clusters(CORNERS[:3], 900, 0)
    ubm = em_pass(from_codebook(frames, grow(frames, 8)), frames)
    assert np.isfinite(ubm.natural()).all()


@pytest.fixture
def start(tmp_path):
    frames = clusters(CORNERS, 5000, 4)
    ubm = from_codebook(frames, grow(frames, 16))
    ubm.save(tmp_path / "old")
    return frames, ubm


@pytest.mark.filterwarnings("ignore:Best performing initialization")
def test_both_engines_take_scikit_learns_em_step(start, tmp_path):
    frames, ubm = start
    expected = GaussianMixture(16, covariance_type="diag", max_iter=1, weights_init=ubm.weights)
    expected.set_params(means_init=ubm.means, precisions_init=1 / ubm.variances).fit(frames.astype(float))
    binaries.ubm_pass(tmp_path / "old", tmp_path / "new", frames)
    for updated in em_pass(ubm, frames), DiagonalGmm.load(tmp_path / "new"):
        np.testing.assert_allclose(updated.weights, expected.weights_, atol=1e-5)
        np.testing.assert_allclose(updated.means, expected.means_, atol=1e-3)
        np.testing.assert_allclose(updated.variances, expected.covariances_, rtol=1e-3)


def test_statistics_match_kaldis_posteriors(start, tmp_path):
    frames, ubm = start
    binaries.write_posteriors(tmp_path / "old", 16, [("a", frames[:400])], tmp_path / "post.scp")
    with (tmp_path / "post.ark").open("rb") as file:
        [(_, posteriors)] = kaldi_io.read_post_ark(file)
    expected = np.zeros((16, 4))
    for frame, shares in zip(frames, posteriors, strict=False):
        for gaussian, share in shares:
            expected[gaussian] += share * np.array([1, *frame / np.sqrt(ubm.variances[gaussian])])
    np.testing.assert_allclose(Statistics(ubm, Features(halved=False))(frames[:400]), expected, atol=2e-3)
