"""Pieces of even length for accent identification: long rows cut at pauses, and short ones joined."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from accent.corpus.table import Table
from accent.files import digest

LONG_SECONDS = 120  # without `chunk_seconds`, only longer rows are cut
DEFAULT_SECONDS = 30
FRAME_SECONDS = 0.01
PAUSE_FRAMES = 25
LEAST_SPEECH_FRAMES = 150


class Group(NamedTuple):
    """Rows that are joined, or one row and the number of pieces that it becomes."""

    rows: list[int]
    pieces: int = 1


def _reading_order(name: str) -> list[str | int]:
    return [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"(\d+)", name))]


def _joined(rows: list[int], seconds: np.ndarray, chunk: float) -> list[Group]:
    """Runs of rows of about equal length, so that no stub is left over."""
    lengths = seconds[rows] + 1e-6
    count = max(1, round(lengths.sum() / chunk))
    run = ((lengths.cumsum() - lengths / 2) * count / lengths.sum()).astype(int)
    return [Group(own.tolist()) for own in np.split(np.array(rows), np.flatnonzero(np.diff(run)) + 1)]


def piece_count(seconds: float, chunk: float | None) -> int:
    long = seconds > (1.5 * chunk if chunk else LONG_SECONDS)
    return round(seconds / (chunk or DEFAULT_SECONDS)) if long else 1


def layout(table: Table, chunk: float | None) -> list[Group]:
    """Rows are joined only within a speaker and part, in the order of their ids."""
    groups, short = [], defaultdict(list)
    for row, seconds in enumerate(table["seconds"].tolist()):
        if chunk and seconds < 0.75 * chunk:
            short[table["speaker_key"][row], table["part"][row]].append(row)
        else:
            groups.append(Group([row], piece_count(seconds, chunk)))
    for rows in short.values():
        rows.sort(key=lambda row: _reading_order(table["id"][row]))
        groups += _joined(rows, table["seconds"], chunk or DEFAULT_SECONDS)
    return groups


def piece_keys(table: Table, group: Group) -> list[str]:
    """Keys as wide as the rows' own. A row that stays whole keeps its key."""
    keys = table["key"][group.rows].tolist()
    if len(keys) == group.pieces == 1:
        return keys
    return [f"{table['speaker_key'][group.rows[0]]}-{digest([keys, at])[:12]}" for at in range(group.pieces)]


def cut_table(table: Table, groups: Sequence[Group]) -> Table:
    """A row a piece, in key order. Its id names every row that it came from, as `a + b` or `a#2`."""
    firsts, changed = [], defaultdict(list)
    for group in groups:
        ids, texts = table["id"][group.rows], table["text"][group.rows]
        whole = group.pieces == 1
        for number, key in enumerate(piece_keys(table, group), 1):
            firsts.append(group.rows[0])
            changed["key"].append(key)
            changed["id"].append(" + ".join(ids) if whole else f"{ids[0]}#{number}")
            changed["text"].append(" ".join(texts) if whole and all(texts) else "")
            changed["seconds"].append(table["seconds"][group.rows].sum() / group.pieces)
    cuts = Table(table.where(np.array(firsts, dtype=int)).columns | changed)
    return cuts.where(np.argsort(cuts["key"]))


def cut_at_pauses(samples: np.ndarray, rate: int, pieces: int) -> list[np.ndarray]:
    """At most `pieces` pieces with about equal amounts of speech, so that none is all silence."""
    step = round(FRAME_SECONDS * rate)
    frames = samples[: len(samples) // step * step].reshape(-1, step)
    energy = np.log1p(frames.var(axis=1, dtype=np.float32))
    quiet, loud = np.percentile(energy, [5, 99.9])
    speech = np.cumsum(energy >= (quiet + loud) / 2)
    pieces = max(1, min(pieces, speech[-1] // LEAST_SPEECH_FRAMES))
    smooth = np.convolve(energy, np.hanning(PAUSE_FRAMES), mode="same")
    edges = []
    for piece in range(1, pieces):
        first, last = np.searchsorted(speech, speech[-1] * (piece + np.array([-0.15, 0.15])) / pieces)
        edges.append((first + smooth[first : last + 1].argmin()) * step)
    return np.split(samples, edges)
