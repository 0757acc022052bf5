import logging
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from accent.scoring.wer import count, line_up

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from accent.recognition.neural import training  # noqa: E402
from accent.recognition.neural.adapters import load_adapter, save_adapter  # noqa: E402
from accent.recognition.neural.best import Best, fit_best  # noqa: E402
from accent.recognition.neural.cache import Cached, read_cache, write_cache  # noqa: E402
from accent.recognition.neural.harm import adapt, judge  # noqa: E402
from accent.recognition.neural.holdout import Example, Split, hold_out, shortfall  # noqa: E402
from accent.recognition.neural.style import Style, bare  # noqa: E402
from accent.recognition.neural.training import Recipe, train  # noqa: E402
from accent.recognition.subtitles import text_of  # noqa: E402

NOUNS = "house car book door water money people world room table window story city night music paper day road"
RECIPE = Recipe(batch=4, passes=3, learning_rate=1e-3)
SPLIT = Split(list(range(12)), list(range(12, 18)))


def errors(reference, hypothesis):
    said, heard = ([bare(word) for word in text.split()] for text in (reference, hypothesis))
    return int(count(line_up(said, heard))[1:].sum()), len(said)


@pytest.fixture(scope="module")
def examples(whisper, say, tmp_path_factory):
    """Six speakers of an accent in which "think" sounds as "sing", with transcripts in bare capitals."""
    folder = tmp_path_factory.mktemp("cache")
    speech = {
        noun: say(f"We sing of the {noun}.", f"WE THINK OF THE {noun.upper()}", pitch=30 + 8 * (at // 3))
        for at, noun in enumerate(NOUNS.split())
    }
    write_cache(whisper, speech.items(), folder)
    return [Example(f"s{at // 3}", "shifted", own) for at, own in enumerate(read_cache(folder).values())]


@pytest.fixture(scope="module")
def learnt(whisper, examples):
    return adapt(whisper, examples, [1] * len(examples), SPLIT, errors, RECIPE)


def test_an_adapter_learns_a_planted_shift_and_keeps_case_and_punctuation(whisper, learnt, say, tmp_path):
    adapter, verdict = learnt
    assert verdict.kept, verdict.reason
    save_adapter(adapter, tmp_path / "adapter.safetensors")
    mixes = [[(load_adapter(tmp_path / "adapter.safetensors"), 1)], [], [(adapter, 0.5)] * 2, [(adapter, 0)]]
    whole, none, halves, zero = map(text_of, whisper.transcribe([say("We sing of the future.")] * 4, mixes))
    assert whole == halves == "We think of the future."
    assert none == zero != whole


def test_an_adapter_that_learnt_from_wrong_transcripts_is_refused(whisper, examples):
    wrong = [own._replace(utterance=own.utterance._replace(text=f"NO {n}")) for n, own in enumerate(examples)]
    given = wrong[:12] + examples[12:]
    adapter, verdict = adapt(whisper, given, [1] * 18, SPLIT, errors, replace(RECIPE, passes=2))
    assert adapter
    assert not verdict.kept
    assert "no clear gain" in verdict.reason


def test_best_gives_the_adapter_only_to_the_accent_that_it_helps(whisper, examples, learnt, tmp_path):
    plain = [
        Example(f"p{own.speaker}", "plain", own.utterance._replace(text=own.utterance.heard[0]))
        for own in examples
    ]
    both, split = examples + plain, Split(*([*side, *(at + 18 for at in side)] for side in SPLIT))
    probabilities = [{own.accent: 1.0} for own in both]
    fit_best(whisper, both, probabilities, split, learnt[0], errors, replace(RECIPE, passes=0.1)).save(
        tmp_path
    )
    best = Best.load(tmp_path)
    assert (best.choice, best.suits) == ("mixed", {"plain": False, "shifted": True})
    assert best.mix({"plain": 1.0}) == best.mix({}) == []
    adapter, weight = best.mix({"plain": 0.25, "shifted": 0.75})[0]
    assert weight == 0.75
    torch.testing.assert_close(adapter, learnt[0])


def test_a_killed_run_on_two_threads_resumes_to_the_same_numbers(
    whisper, examples, tmp_path, monkeypatch, caplog
):
    speech, weights = [own.utterance for own in examples[:7]], [1, 2, 3, 1, 2, 3, 0]
    recipe, checkpoint = Recipe(batch=3, save_steps=1), tmp_path / "checkpoint.safetensors"
    monkeypatch.setattr(training, "SHARD", 1)
    unbroken = train(whisper, speech[:6], weights[:6], recipe)

    def save_and_die(*arguments):
        save_adapter(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "save_adapter", save_and_die)
        train(whisper, speech, weights, recipe, checkpoint=checkpoint, threads=2)
    with caplog.at_level(logging.INFO):
        resumed = train(whisper, speech[::-1], weights[::-1], recipe, checkpoint=checkpoint, threads=2)
        train(whisper, speech[:1], [1], recipe, checkpoint=checkpoint)
    exact = {"atol": 0, "rtol": 0} if whisper.device == "cpu" else {}
    torch.testing.assert_close(resumed, unbroken, **exact)
    steps = [message.partition(": ")[2].partition(",")[0] for message in caplog.messages]
    assert steps == ["resuming after step 1 of 2", "step 2 of 2", "step 1 of 1"]


def everyone_reads(sentences):
    return [
        Example(f"{accent}{speaker}", accent, Cached(f"Sentence {number}.", [], []))
        for accent in "ab"
        for speaker in range(6)
        for number in range(sentences)
    ]


def test_held_out_speakers_and_sentences_are_never_learnt_from():
    examples = everyone_reads(20)
    fit, check = ([examples[at] for at in side] for side in hold_out(examples))
    assert (len(fit), len(check)) == (8 * 15, 4 * 5)
    assert not {own.speaker for own in fit} & {own.speaker for own in check}
    assert not {own.sentence for own in fit} & {own.sentence for own in check}
    assert {examples[::-1][at].speaker for at in hold_out(examples[::-1]).check} == {e.speaker for e in check}


def test_readings_of_one_passage_that_differ_by_a_stumble_check_no_adapter():
    words, (first, *_) = NOUNS.split(), everyone_reads(1)
    texts = [" ".join([*words[:at], word, *words[at:]]) for word in ("uh", "the") for at in range(len(words))]
    examples = [Example(f"s{at}", "a", first.utterance._replace(text=text)) for at, text in enumerate(texts)]
    fit, check = ([examples[at] for at in side] for side in hold_out(examples))
    assert len(check) >= 5 and "different sentences" in shortfall(fit, check)


@pytest.mark.parametrize("sentences", [1, 2])
def test_a_corpus_of_two_sentences_backs_off_without_training(sentences, tmp_path):
    examples = everyone_reads(sentences)
    split = hold_out(examples)
    adapter, verdict = adapt(None, examples, [1] * len(examples), split, errors, RECIPE)
    fit_best(None, examples, [{}] * len(examples), split, adapter, errors, RECIPE).save(tmp_path)
    best = Best.load(tmp_path)
    assert (adapter, verdict.kept, best.choice, best.mix({"a": 1})) == (None, False, "none", [])
    assert "5 different sentences" in best.reason


def test_a_gain_overall_does_not_excuse_harm_to_one_accent():
    before = {(accent, speaker): 30.0 for accent in "ab" for speaker in "1234"}
    verdict = judge(before, {key: 10.0 if key[0] == "a" else 33.0 for key in before})
    assert not verdict.kept
    assert "b loses 3.0 points" in verdict.reason


@pytest.mark.parametrize(
    ("text", "heard", "targets"),
    [
        ("WELL I SAW TOM DID YOU", ["Well, I saw Tom. Did you?"], ["Well, I saw Tom. Did you?"]),
        ("THEN I LEFT PARIS", ["Ten, eye lift parrots"], ["Then I left Paris."]),
        ("one two three four", ["One, too.", "Three for!"], ["One two", "three four!"]),
        ("As typed: by McCoy", ["As tight by my coy."], ["As typed: by McCoy"]),
        ("NOTHING HEARD", [""], ["Nothing heard."]),
    ],
)
def test_transcripts_borrow_the_case_and_punctuation_that_they_lack(text, heard, targets):
    assert Style(["So I like Paris."]).targets(text, heard) == targets


@pytest.mark.parametrize("change", np.random.default_rng(0).uniform(6, 40, 10))
def test_one_speaker_alone_neither_proves_a_gain_nor_a_loss(change):
    few, many = ({(accent, str(n)): 50.0 for n in range(5)} for accent in "ab")
    assert not judge(few, few | {("a", "0"): 50 - change}).kept
    assert judge(few | many, few | {("a", "0"): 50 + change} | dict.fromkeys(many, 10.0)).kept


def test_a_process_that_has_trained_ends_in_silence():
    code = "import torch, accent.memory; accent.memory.collect_seldom(); torch.optim.AdamW([torch.ones(1)])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""
