import shutil

import numpy as np
import pytest
from experiment import IDENTIFY, write_corpus
from support import read_speech, run_workflow

from accent.corpus.table import Table
from accent.errors import AccentError
from accent.identification.fusion.model import Fusions
from accent.identification.scores import load_scores
from accent.model import Model

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from accent.acoustic.network import Network, fetch  # noqa: E402
from accent.identification.encoder.model import LayerClassifier  # noqa: E402
from accent.identification.encoder.pooling import POOLING  # noqa: E402

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    try:
        transformers.AutoConfig.from_pretrained(TINY)
    except OSError:
        pytest.skip(f"{TINY} cannot be downloaded")
    folder = tmp_path_factory.mktemp("encoder")
    write_corpus(folder)
    config = IDENTIFY | {"systems": ["encoder", "ivector"], "encoder": {"model": TINY}, "inner_folds": 4}
    run_workflow(folder, config, "work/fusion/0/scores.npz", "model")
    return folder


def test_a_moved_model_gives_the_test_rows_scores_from_raw_speech(folder, tmp_path):
    scores = load_scores(folder / "work/encoder/0/scores.npz")[0]
    rows = Table.load(folder / "work/data/corpus/utterances.json").find(scores.keys[scores.is_test])
    scorer = LayerClassifier(shutil.copytree(folder / "work/encoder/0/model", tmp_path / "it's | a, {model}"))
    speech = [read_speech(folder / name, 8000) for name in rows["id"][:3]]
    np.testing.assert_allclose(scorer.score(speech), scores.scores[scores.is_test][:3], atol=1e-3)
    assert np.mean(scores.predicted[scores.is_test] == rows["accent"]) > 0.5


def test_the_encoder_reaches_fusion_and_predict(folder):
    families = {
        name: load_scores(folder / f"work/{name}/0/scores.npz")[0].scores for name in ("encoder", "ivector")
    }
    fused, fusion = (
        load_scores(folder / "work/fusion/0/scores.npz")[0],
        Fusions.load(folder / "work/fusion/0/model"),
    )
    (weight, other), offsets = fusion.fusions["fused"].weights, fusion.fusions["fused"].offsets
    by_hand = (weight * families["encoder"] + other * families["ivector"] + offsets).argmax(axis=1)
    assert weight > 0 and np.mean((by_hand == fused.scores.argmax(axis=1))[fused.is_test]) > 0.9

    model, path = Model(folder / "results/model"), folder / "scottish0.wav"
    [answer] = model.predict(path)
    scores = {name: model.identifier.classifier(name).score([read_speech(path, 8000)]) for name in families}
    with_it, without = (
        model.identifier.fusions.apply(scores | more)["fused"][0]
        for more in ({}, {"encoder": np.zeros((1, 3))})
    )
    assert answer.accent == "scottish"
    assert list(answer.probabilities.values()) == pytest.approx(np.exp(with_it), abs=1e-3)
    assert np.exp(with_it) != pytest.approx(np.exp(without), abs=0.01)


def test_the_unpadded_pass_is_whispers_own_on_a_full_window(folder):
    network = Network(folder / "work/encoder/network", "float32")
    wave = np.random.default_rng(0).normal(0, 0.1, 30 * 16000).astype(np.float32)
    given = network.extractor(wave, sampling_rate=16000, return_tensors="pt").input_features
    with torch.inference_mode():
        expected = transformers.AutoModel.from_pretrained(TINY).encoder(given).last_hidden_state[0]
        np.testing.assert_allclose(
            network.network.layer_norm(network.hidden(wave, [-1])[0]), expected, atol=1e-3
        )


def test_a_wav2vec2_folder_embeds_any_length_on_any_number_of_threads(tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "conv_dim": [8] * 7}
    transformers.Wav2Vec2ForCTC(transformers.Wav2Vec2Config(**sizes)).save_pretrained(tmp_path / "own")
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(tmp_path / "own")
    fetch(str(tmp_path / "own"), tmp_path / "network")
    network, chance = Network(tmp_path / "network"), np.random.default_rng(1)
    waves = [(chance.integers(-999, 999, size, np.int16), 8000) for size in (0, 10, 8000, 80_001, 300_000)]
    embedded = np.array(list(POOLING.embed(network, waves)))
    assert embedded.shape == (5, 2, 64)
    assert np.isfinite(embedded).all()
    np.testing.assert_array_equal(list(POOLING.embed(network, waves, threads=2)), embedded)


def test_a_folder_with_no_speech_model_is_refused(tmp_path):
    with pytest.raises(AccentError, match=r"encoder\.model: cannot load"):
        fetch(str(tmp_path), tmp_path / "network")


def test_missing_weights_are_refused_and_not_made_up(folder, tmp_path):
    with pytest.raises(AccentError, match="lacks weights"):
        fetch(str(folder / "work/encoder/network"), tmp_path)
