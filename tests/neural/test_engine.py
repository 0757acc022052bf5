import copy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from accent.corpus.table import Speech
from accent.errors import AccentError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from accent.acoustic.precision import Int8Linear, fastest_precision  # noqa: E402
from accent.acoustic.whisper import whisper_encoder  # noqa: E402
from accent.files import link  # noqa: E402
from accent.recognition.neural.pieces import cut  # noqa: E402
from accent.recognition.neural.search import repeated  # noqa: E402
from accent.recognition.neural.store import fetch  # noqa: E402
from accent.recognition.neural.whisper import Whisper  # noqa: E402
from accent.recognition.subtitles import Segment, srt, text_of  # noqa: E402

SENTENCES = ("Thank you very much.", "What is the time?", "This is a good day for all of the people.")


def noise(seconds, level=1):
    return np.random.default_rng(0).normal(0, level, round(seconds * 16000)).astype(np.int16)


def changed(whisper, **constants):
    other = copy.copy(whisper)
    other.constants = replace(whisper.constants, **constants)
    return other


def test_a_full_window_gives_the_words_of_transformers_own_greedy_search(tiny, stored, say):
    samples = np.concatenate([say(SENTENCES[2]).samples, noise(30)])[: 30 * 16000]
    processor = transformers.WhisperProcessor.from_pretrained(tiny)
    given = processor(samples / 32768, sampling_rate=16000, return_tensors="pt").input_features
    tokens = transformers.WhisperForConditionalGeneration.from_pretrained(tiny).generate(given, language="en")
    exact = changed(Whisper(stored, precision="float32"), piece_seconds=30)
    heard = text_of(exact.transcribe([Speech(samples, 16000)])[0])
    assert heard == processor.decode(tokens[0], skip_special_tokens=True).strip()
    assert len(heard.split()) > 5


def test_words_depend_on_neither_threads_nor_batch(whisper, say, monkeypatch):
    speech = [say(words, rate=rate) for words, rate in zip(SENTENCES, (8000, 16000, 16000), strict=True)]
    together = whisper.transcribe(speech)
    assert text_of(together[0]) == SENTENCES[0]
    assert whisper.decode(map(whisper.pieces, speech[::-1])) == together[::-1]
    monkeypatch.setattr("accent.recognition.neural.whisper.BATCH", 1)
    assert whisper.transcribe(speech, threads=2) == together


def test_bfloat16_hears_the_same(stored, say):
    assert text_of(Whisper(stored, precision="bfloat16").transcribe([say(SENTENCES[0])])[0]) == SENTENCES[0]


def test_a_long_recording_is_cut_at_pauses_and_its_sentences_are_timed(whisper, say):
    parts = [part for words in SENTENCES for part in (noise(1.5), say(words).samples)]
    spans = (np.cumsum([len(part) for part in parts]) / 16000).reshape(-1, 2)
    found = changed(whisper, piece_seconds=7).transcribe([Speech(np.concatenate(parts), 16000)])[0]
    assert [segment.text.split()[0] for segment in found] == ["Thank", "What", "This"]
    np.testing.assert_allclose([segment[:2] for segment in found], spans, atol=0.6)
    assert all(before.end <= after.start for before, after in pairwise(found))


def test_pieces_cover_a_recording_that_has_no_pauses():
    samples = np.concatenate([noise(0.5, 3000), noise(70)])
    firsts, pieces = zip(*cut(samples, 16000, 20), strict=True)
    assert max(map(len, pieces)) <= 20 * 16000
    assert list(firsts) == np.cumsum([0, *map(len, pieces[:-1])]).tolist()
    np.testing.assert_array_equal(np.concatenate(pieces), samples)


def test_silence_noise_tones_and_knocks_get_no_words(whisper):
    tone = (8000 * np.sin(np.arange(48000) * 0.17)).astype(np.int16)
    knocks = (noise(3, 8000) * np.exp(-(np.arange(48000) % 11000) / 200)).astype(np.int16) + noise(3)
    sounds = [noise(0), noise(3, 0), noise(3), noise(45, 2000), tone, knocks]
    assert whisper.transcribe(Speech(samples, 16000) for samples in sounds) == [[]] * len(sounds)


def test_a_decoder_that_loops_is_stopped_after_one_turn(whisper, say):
    stuck, turn = copy.copy(whisper), whisper.tokenizer.encode(" over and", add_special_tokens=False).ids
    stuck.decoder, calls = copy.copy(whisper.decoder), []

    def logits(states):
        calls.append(len(states))
        return 99.0 * (
            torch.arange(len(whisper.decoder.words), device=states.device)[None] == turn[len(calls) % 2]
        )

    stuck.decoder.logits = logits
    assert text_of(stuck.transcribe([say(SENTENCES[2])])[0]) == "over and"
    assert len(calls) <= whisper.constants.loop_tokens + 1


def test_repeats_that_people_say_are_not_loops():
    assert repeated([5, 0, 0, 0, 0, 0], 4, 16) == repeated([*range(8)] * 3, 4, 16) == 0
    assert repeated([9, *[1, 2, 3, 4] * 4], 4, 16) == 12


def test_subtitles():
    found = [Segment(1, 2.5, "Hello."), Segment(3599.9996, 3662.25, "word " * 9 + "end")]
    assert srt(found) == (
        "1\n00:00:01,000 --> 00:00:02,500\nHello.\n\n"
        "2\n01:00:00,000 --> 01:01:02,250\nword word word word word word word word\nword end\n\n"
    )


def test_a_linked_network_is_loaded_once(whisper, stored, tmp_path):
    link(stored / "network", tmp_path / "network")
    assert whisper_encoder(tmp_path / "network", whisper.encoder.precision) is whisper.encoder


@pytest.mark.skipif(fastest_precision() != "int8", reason="this processor is not given int8")
def test_int8_follows_float32_both_ways_and_keeps_rows_apart():
    torch.manual_seed(0)
    exact, rows = torch.nn.Linear(64, 32), torch.randn(9, 64, requires_grad=True)
    rough = Int8Linear(exact.weight.detach(), exact.bias)
    torch.testing.assert_close(rough(rows), exact(rows), atol=0.05, rtol=0)
    gradients = [torch.autograd.grad(layer(rows).square().sum(), rows)[0] for layer in (rough, exact)]
    torch.testing.assert_close(*gradients, atol=0.1, rtol=0)
    assert torch.equal(rough(rows)[3:4], rough(rows[3:4]))


def test_a_wrong_language_or_model_is_refused(stored, tmp_path):
    with pytest.raises(AccentError, match=r'does not know "english"\. Choose from: af, '):
        Whisper(stored, "english")
    with pytest.raises(AccentError, match=r"asr\.neural\.model: cannot load"):
        fetch(str(tmp_path), tmp_path / "stored")
