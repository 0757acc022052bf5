"""From the planned rows to audio, checked tables and views."""

import functools
from pathlib import Path

import numpy as np

from accent.corpus import clips, cuts
from accent.corpus.checks import is_good, with_facts
from accent.corpus.conversion import Facts, Reader, converted, read_source
from accent.corpus.demo.voices import record
from accent.corpus.detector import detector
from accent.corpus.listing import left_out_rows, listed_rows
from accent.corpus.spans import load_spans
from accent.corpus.stored import write_view
from accent.corpus.table import Table
from accent.corpus.verdict import rejected_rows
from accent.errors import AccentError
from accent.files import read_json, read_merged, write_json
from accent.kaldi.waves import stream_waves, write_waves
from accent.tsv import write_tsv


def convert(
    listing: Path, dataset: str, shard: str, rate: int, waves: Path, found: Path, read: Reader = read_source
) -> None:
    table = listed_rows(listing, dataset, ("shard", "path", "recipe", "start", "end", "channel"))
    facts: Facts = {}
    with waves.open("wb") as file:
        write_waves(file, converted(table.where(table["shard"] == shard), rate, read, facts), rate)
    write_json(found, facts)


def synthesise(listing: Path, dataset: str, shard: str, rate: int, waves: Path, found: Path) -> None:
    convert(listing, dataset, shard, rate, waves, found, record)


def _decoded(listing: Path, dataset: str, found: list[Path], rate: int) -> Table:
    facts = read_merged(path for path in found if path.parent.parent.name == dataset)
    return with_facts(listed_rows(listing, dataset), facts, rate)


def check(listing: Path, datasets: list[str], found: list[Path], rate: int, rejected: Path) -> None:
    skipped = rejected_rows({name: _decoded(listing, name, found, rate) for name in datasets})
    write_tsv(rejected, ["id", "path", "reason"], [*skipped, *left_out_rows(listing)])


def keep(listing: Path, dataset: str, found: list[Path], rate: int, kept: Path) -> None:
    rows = _decoded(listing, dataset, found, rate)
    if not (is_good(rows) | rows["skippable"]).all():
        raise AccentError(f"The {dataset} has bad rows, which the target `check` lists.")
    good = rows.where(is_good(rows))
    write_json(kept, {"seconds": dict(zip(good["key"].tolist(), good["seconds"].tolist(), strict=True))})


def write_table(table: Table, written: Path) -> None:
    table.save(written)


def cut(
    table: Table, source: Path, shard: str, chunk: float | None, rate: int, waves: Path, found: Path
) -> None:
    cutter = functools.partial(cuts.cut, rate=rate, chunk=chunk)
    write_json(found, write_view(table.where(table["shard"] == shard), source, cutter, rate, waves))


def find_speech(waves: Path, rate: int, spans: Path) -> None:
    write_json(spans, {key: detector().spans(own, rate).tolist() for key, own in stream_waves([waves])})


def cut_clips(
    table: Table,
    source: Path,
    spans: Path,
    speakers: list[str],
    rate: int,
    seed: int,
    waves: Path,
    found: Path,
) -> None:
    cutter = functools.partial(clips.cut, spans=load_spans([spans]), rate=rate, seed=seed)
    write_json(
        found, write_view(table.where(np.isin(table["speaker_key"], speakers)), source, cutter, rate, waves)
    )


def keep_view(found: list[Path], kept: Path) -> None:
    write_json(kept, {"pieces": [piece for path in found for piece in read_json(path)]})
