import dataclasses
import functools
import shutil

import numpy as np
import pytest
import soundfile
from experiment import IDENTIFY, write_corpus
from support import predicted, read_speech, run_workflow, score, spoken

from accent.corpus.detector import detector
from accent.corpus.spans import seconds_of
from accent.corpus.table import Speech, Table, places_of
from accent.errors import AccentError
from accent.identification.encoder.stored import column
from accent.identification.encoder.training import _with_extras
from accent.identification.fusion.model import Fusions
from accent.identification.rows import Rows
from accent.identification.scores import load_scores
from accent.model import Model
from accent.parallel import ordered_map

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from accent.acoustic.network import fetch  # noqa: E402
from accent.acoustic.whisper import WhisperEncoder  # noqa: E402
from accent.identification.encoder.model import LayerClassifier  # noqa: E402
from accent.identification.encoder.pooling import POOLING, joined, load_network  # noqa: E402
from accent.recognition.neural.languages import LEAST  # noqa: E402
from accent.workflow.steps.encoder import fetch_whole  # noqa: E402

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    try:
        transformers.utils.cached_file(TINY, "model.safetensors")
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
    np.testing.assert_allclose(score(scorer, speech), scores.scores[scores.is_test][:3], atol=1e-3)
    assert np.mean(predicted(scores)[scores.is_test] == rows["accent"]) > 0.5
    everyone = Table.load(folder / "work/data/corpus/utterances.json").find(scores.keys)
    assert np.mean(predicted(scores) == everyone["accent"]) >= 0.5  # all 24 out of sample; chance is a third


def test_the_encoder_reaches_fusion_and_predict(folder):
    families = {name: load_scores(folder / f"work/{name}/0/scores.npz")[0] for name in ("encoder", "ivector")}
    fused, fusions = (
        load_scores(folder / "work/fusion/0/scores.npz")[0],
        Fusions.load(folder / "work/fusion/0/model"),
    )
    weights = np.reshape(fusions.fusions["fused"].weights, (2, -1))[:, -1]
    by_hand = (
        np.tensordot(weights, [it.scores for it in families.values()], 1) + fusions.fusions["fused"].offsets
    )
    assert (
        weights[0] > 0
        and np.mean((by_hand.argmax(axis=1) == fused.scores.argmax(axis=1))[fused.is_test]) > 0.8
    )

    model, speech = Model(folder / "results/model"), read_speech(folder / "scottish0.wav", 8000)
    [answer], seconds = (
        model.predict(folder / "scottish0.wav"),
        [seconds_of(detector().spans(speech.samples, 8000))],
    )
    scores = {name: score(model.identifier.classifier(name), [speech]) for name in families}
    with_it, without = (
        model.identifier.fusions.apply(scores | more, seconds)["fused"][0]
        for more in ({}, {"encoder": np.zeros((1, 3))})
    )
    assert answer.accent == "scottish"
    assert list(answer.probabilities.values()) == pytest.approx(np.exp(with_it), abs=1e-3)
    assert np.exp(with_it) != pytest.approx(np.exp(without), abs=0.01)


def test_another_language_gets_no_answer_and_no_training_speaker_is_turned_away(folder, tmp_path):
    """The tiny Whisper is so unsure of these voices that the model has had to lower its threshold."""
    said = "Hola, buenos días. Quiero comprar un billete para Madrid mañana por la mañana, muchas gracias."
    soundfile.write(tmp_path / "spanish.wav", spoken(said, voice="es"), 8000)
    model = Model(folder / "results/model")
    assert model.languages.known == ["en"] and model.languages.least < LEAST
    assert not any("language" in answer.note for answer in model.predict(*folder.glob("*[04].wav")))
    model.languages = dataclasses.replace(model.languages, least=0.3)
    other, own = model.predict(tmp_path, folder / "american0.wav")
    assert (other.accent, other.note, own.accent) == (None, "the language seems to be es, not en", "american")


def test_windows_and_noisy_copies_of_test_speakers_train_nothing(folder):
    table, files = (
        Table.load(folder / "work/data/corpus/utterances.json"),
        sorted(folder.glob("work/encoder/embeddings/*")),
    )
    rows = Rows.of(table, "0", 4, 0)
    everything, places = _with_extras(rows, files)
    keys, kinds = column(files, "keys", places), column(files, "kinds", places)
    assert keys.tolist() == everything.keys.tolist() and set(table.find(keys)["fold"]) == {1}
    assert everything.inner.tolist() == rows.inner[places_of(rows.keys, keys)].tolist()
    assert np.bincount(kinds, everything.weights) == pytest.approx([12, 12, 12])


def test_our_encoder_is_whispers_own_on_a_full_window(folder):
    ours = WhisperEncoder(folder / "work/encoder/network", "float32")
    wave = np.resize(spoken("The nurse found a glass of water", 16000), 30 * 16000).astype(np.float32)
    extractor = transformers.AutoFeatureExtractor.from_pretrained(TINY)
    given = extractor(wave, sampling_rate=16000, return_tensors="pt").input_features
    np.testing.assert_allclose(ours.spectrum(wave), given[0], atol=1e-3)
    with torch.inference_mode():
        expected = transformers.AutoModel.from_pretrained(TINY).encoder(given).last_hidden_state[0]
        np.testing.assert_allclose(ours.norm(ours.run(wave, ours.depth)[-1][0]), expected, atol=0.02)


def test_a_wav2vec2_folder_embeds_any_length_on_any_number_of_threads(tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "conv_dim": [8] * 7}
    transformers.Wav2Vec2ForCTC(transformers.Wav2Vec2Config(**sizes)).save_pretrained(tmp_path / "own")
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(tmp_path / "own")
    fetch(str(tmp_path / "own"), tmp_path / "network")
    network, chance = load_network(tmp_path / "network"), np.random.default_rng(1)
    speech = [
        Speech(chance.integers(-999, 999, size, np.int16), 8000) for size in (10, 8000, 80_001, 300_000)
    ]

    def embed(one):
        return joined(POOLING.parts(one, functools.partial(POOLING.stretches, network))).layers

    embedded = np.array(list(map(embed, speech)))
    assert embedded.shape == (4, 1, 64) and np.isfinite(embedded).all()
    np.testing.assert_array_equal(list(ordered_map(embed, speech, 2)), embedded)
    fetch_whole(str(tmp_path / "own"), tmp_path / "whisper")
    assert not list((tmp_path / "whisper").iterdir())


def test_a_folder_with_no_speech_model_is_refused(tmp_path):
    with pytest.raises(AccentError, match=r"encoder\.model: cannot load"):
        fetch(str(tmp_path), tmp_path / "network")


def test_missing_weights_are_refused_and_not_made_up(folder, tmp_path):
    with pytest.raises(AccentError, match="lacks weights"):
        fetch(str(folder / "work/encoder/network"), tmp_path)
