"""A run's own ways of keeping much in little room."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accent import spool
from accent.errors import AccentError
from accent.kaldi.archives import halved, read_halves, stream, write_halves
from accent.kaldi.waves import find_waves, joined, stream_waves, write_borrowed, write_waves


@pytest.mark.parametrize("size", [0, 1e-3, 1, 1e9])
def test_halves_keep_three_digits_at_any_size(size, tmp_path):
    matrix = (size * np.random.default_rng(0).uniform(0.5, 2, (7, 3))).astype(np.float32)
    with (tmp_path / "ark").open("wb") as file:
        write_halves(file, [("empty", matrix[:0]), ("a", matrix)])
    found = dict(stream([tmp_path / "ark"], read_halves))
    assert found["empty"].shape == (0, 3) and np.array_equal(found["a"], halved(matrix))
    assert found["a"] == pytest.approx(matrix, rel=1e-3)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 50), min_size=1, max_size=4), st.integers(0, 200), st.integers(0, 200))
def test_a_borrowed_stretch_is_a_slice_even_after_a_move(tmp_path_factory, lengths, first, last):
    folder, chance = tmp_path_factory.mktemp("waves"), np.random.default_rng(0)
    samples = [chance.integers(-9999, 9999, length, np.int16) for length in lengths]
    for name in ("corpus", "cuts", "clips"):
        (folder / "work" / name).mkdir(parents=True)
    with (folder / "work/corpus/wav.ark").open("wb") as file:
        write_waves(file, ((f"u{n}", own) for n, own in enumerate(samples)), 8000)
    whole = joined(list(find_waves(folder / "work/corpus/wav.ark").values()))
    write_borrowed(folder / "work/cuts/wav.ark", [("all", whole)])
    part = find_waves(folder / "work/cuts/wav.ark")["all"].part(first, last)
    write_borrowed(folder / "work/clips/wav.ark", [("part", part)])
    moved = (folder / "work").rename(folder / "moved")
    [(_, found)] = stream_waves([moved / "clips/wav.ark"])
    assert found.tolist() == np.concatenate(samples)[first:last].tolist()
    if len(found):
        (moved / "corpus/wav.ark").write_bytes(b"u0 ")
        with pytest.raises(AccentError, match=r"corpus/wav\.ark is missing or cut short"):
            list(stream_waves([moved / "clips/wav.ark"]))


@pytest.mark.parametrize("count", [0, 3, 4, 10])
def test_a_spool_gives_back_all_in_order_however_often(monkeypatch, count):
    monkeypatch.setattr(spool, "HELD", 4)
    items = spool.Spool(range(count))
    assert list(zip(items, items, strict=True)) == [(n, n) for n in range(count)]
    items.extend("abc")
    assert list(items) == [*range(count), *"abc"] and len(items) == count + 3 and len(items.held) < 4
