from hypothesis import given, settings
from hypothesis import strategies as st

from accent.tsv import read_tsv, write_tsv

TEXT = st.text("'=+-@\t\n\"\\ aé口", max_size=6)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(TEXT, TEXT), max_size=4))
def test_any_text_comes_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.tsv"
    write_tsv(path, ["a", "b"], rows)
    assert [(row["a"], row["b"]) for row in read_tsv(path)] == rows


def test_formulas_become_text_and_numbers_stay_numbers(tmp_path):
    write_tsv(tmp_path / "t.tsv", "abcd", [("=1+1", -2.5, float("nan"), "o'clock")])
    assert (tmp_path / "t.tsv").read_text() == "a\tb\tc\td\n'=1+1\t-2.5\t\to'clock\n"
