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
