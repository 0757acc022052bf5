import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from accent.corpus.cuts import layout, pieces_of
from accent.corpus.pauses import cut_at_pauses
from accent.corpus.table import Table
from accent.corpus.views import view_table


def cut_table(table, groups):
    return view_table(table, [piece for group in groups for piece in pieces_of(table, group)])


def table_of(seconds):
    numbers = range(len(seconds))
    return Table(
        {
            "key": [f"s{n % 2}-{n:012d}" for n in numbers],
            "speaker_key": [f"s{n % 2}" for n in numbers],
            "part": ["AB"[n >= 12] for n in numbers],
            "id": [f"u{n}" for n in numbers],
            "text": [f"w{n}" for n in numbers],
            "seconds": seconds,
        }
    )


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(0.3, 400), min_size=1, max_size=30), st.sampled_from([None, 10, 30]))
def test_every_row_is_used_once_and_stays_with_its_speaker_and_part(seconds, chunk):
    table = table_of(seconds)
    groups = layout(table, chunk)
    assert sorted(row for group in groups for row in group.rows) == list(range(len(seconds)))
    assert all(len({(row % 2, row >= 12) for row in group.rows}) == 1 for group in groups)
    cuts = cut_table(table, groups)
    assert cuts["key"].tolist() == sorted(set(cuts["key"].tolist()))
    assert {key for parents in cuts["parents"] for key in parents.split()} == set(table["key"])
    assert np.isclose(cuts["seconds"].sum(), sum(seconds))
    assert cuts["seconds"].max() <= (2.25 * chunk if chunk else 120)


def test_joined_rows_join_their_text_and_cut_rows_lose_it():
    table = table_of([10, 61, 10, 30, 10, 30, 10, 30, 10, 30, 10])
    cuts = cut_table(table, layout(table, 30))
    texts = dict(zip(cuts["id"], cuts["text"], strict=True))
    whole = {f"u{n}": f"w{n}" for n in (3, 5, 7, 9)}
    assert texts == {
        "u0 + u2 + u4": "w0 w2 w4",
        "u6 + u8 + u10": "w6 w8 w10",
        "u1#1": "",
        "u1#2": "",
        **whole,
    }


def test_passages_stay_whole_by_default(people, planned):
    assert "cuts" not in planned([row | {"end": 90} for row in people])[0]
    assert len(planned([row | {"end": 3600} for row in people])[0]["cuts"].rows) == 12 * 120


def test_cuts_fall_in_pauses_and_no_piece_is_silence():
    noise = np.random.default_rng(0).standard_normal(8000 * 120)
    level = np.full(len(noise), 3000)
    for start, end in [(9, 9.4), (15, 15.5), (21, 21.4), (30, 120)]:
        level[int(start * 8000) : int(end * 8000)] = 5
    samples = (noise * level).astype(np.int16)
    pieces = cut_at_pauses(samples, 8000, 3)
    assert np.array_equal(np.concatenate(pieces), samples)
    first, second, _ = np.cumsum([len(piece) for piece in pieces]) / 8000
    assert 9 < first < 9.4 and 21 < second < 21.4
    assert len(cut_at_pauses(samples[8000 * 29 :], 8000, 3)) == 1
