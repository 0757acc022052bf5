import gzip
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.acoustic.lm import END, START, estimate_bigram, mix, read_arpa, without
from accent.errors import AccentError


def corpora(words):
    return st.lists(st.lists(st.sampled_from(words), min_size=1, max_size=5), min_size=1, max_size=6)


def total(model, history):
    return sum(model.probability((*history, word)) for word in [*model.words, END])


def test_witten_bell_by_hand():
    model = estimate_bigram([["a", "b"], ["a", "a"]])
    # After "a": 3 tokens of 3 types. Unigrams: a 3/6, b 1/6, end 2/6. After "b": 1 token of 1 type.
    assert model.probability(("a", "b")) == pytest.approx((1 + 3 / 6) / 6)
    assert model.probability(("b", "a")) == pytest.approx((3 / 6) / 2)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(corpora("abcd"), corpora("cdef"), st.sampled_from([0, 0.175, 1]))
def test_a_mixture_is_the_papers_formula_and_adds_up(general, prompts, weight):
    first, second = estimate_bigram(general), estimate_bigram(prompts)
    mixed = mix(first, second, weight)
    for gram, probability in mixed.explicit.items():
        assert probability == pytest.approx(
            (1 - weight) * first.probability(gram) + weight * second.probability(gram)
        )
    for model, history in itertools.product([first, mixed], [START, *mixed.words]):
        assert total(model, [history]) == pytest.approx(1)
    assert "c" not in without(mixed, {"c"}).arpa(str.upper).split()


def test_arpa_comes_back_as_it_was_written(tmp_path):
    model = estimate_bigram([["don't", "stop"], ["stop", "1"]])
    path = tmp_path / "lm.gz"
    path.write_bytes(gzip.compress(model.arpa(str.upper).replace("\n", "\r\n").encode("utf-8-sig")))
    read = read_arpa(path)
    assert read.explicit == pytest.approx(model.explicit, rel=1e-5)
    assert read.backoffs == pytest.approx(model.backoffs, rel=1e-4)


TRIGRAM = """made by hand
\\data\\
ngram 1=5
\\1-grams:
-99 <s> -0.2
-0.69897 </s>
-0.39794 A -0.1
-0.39794 B
-9 <unk>
\\2-grams:
-0.30103 A B -0.2
-9 A <unk>
\\3-grams:
-0.09691 A B A
\\end\\
"""


def test_a_trigram_mixes_too(tmp_path):
    (tmp_path / "lm").write_text(TRIGRAM)
    mixed = mix(read_arpa(tmp_path / "lm"), estimate_bigram([["c"]]), 0.5)
    assert mixed.words == ["a", "b", "c"]
    assert mixed.probability(("a", "b", "a")) == pytest.approx(0.4, rel=1e-4)
    assert total(mixed, ["a", "b"]) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TRIGRAM[:-6], "not a whole ARPA"),
        (TRIGRAM.replace("A B A", "A"), "line 14"),
        ("a b c", "not a whole"),
    ],
)
def test_a_damaged_arpa_is_refused(tmp_path, content, message):
    (tmp_path / "lm").write_text(content)
    with pytest.raises(AccentError, match=message):
        read_arpa(tmp_path / "lm")


def test_text_round_the_data_and_a_rounded_certainty(tmp_path):
    preface = "It opens with \\data\\\n\\1-grams:\np_1 wd_1 bo_wt_1\nand closes with\n\\end\\\n"
    (tmp_path / "lm").write_text(preface + TRIGRAM.replace("-0.09691", "2.1e-07") + "\\1-grams:\nmore\n")
    model = read_arpa(tmp_path / "lm")
    assert model.words == ["a", "b"] and model.probability(("a", "b", "a")) == 1


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(corpora(["red", "Red", "RED", "fox"]))
def test_spellings_of_one_word_pool_their_probability(tmp_path_factory, sentences):
    cased, path = estimate_bigram(sentences), tmp_path_factory.getbasetemp() / "lm"
    path.write_text(cased.arpa(str))
    model = read_arpa(path)
    for *history, word in model.explicit:
        before = [it for it in [START, *cased.words] if [it.lower()] == history]
        weights = {(it,): cased.probability((it,)) or 1 for it in before} or {(): 1}
        after = [it for it in [*cased.words, END] if it.lower() == word]
        joint = sum(weights[gram] * cased.probability((*gram, it)) for gram in weights for it in after)
        assert model.probability((*history, word)) == pytest.approx(joint / sum(weights.values()), rel=1e-4)
    assert total(model, [START]) == pytest.approx(1, rel=1e-4)


def test_two_spellings_at_four_tenths_each(tmp_path):
    unigrams = "-99 <s> -0.3\n-0.5 </s>\n-0.8 red\n-0.8 Red\n"
    bigrams = "-0.39794 <s> red\n-0.39794 <s> Red\n"
    (tmp_path / "lm").write_text(f"\\data\\\n\\1-grams:\n{unigrams}\\2-grams:\n{bigrams}\\end\\\n")
    assert read_arpa(tmp_path / "lm").probability((START, "red")) == pytest.approx(0.8)
