"""The baseline recogniser, its features, and its alignment of the accented speech."""

import functools
import itertools
from collections import defaultdict
from pathlib import Path
from typing import Annotated

from accent.acoustic.alignment import align, alignment_lexicon, ends_of
from accent.acoustic.baseline import TEXTS, Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.acoustic.counts import accumulate, save_counts
from accent.acoustic.features import FrontEnd
from accent.acoustic.lexicon import read_dictionaries
from accent.acoustic.own_model import take
from accent.acoustic.training import make_baseline
from accent.corpus.listing import SIDES
from accent.corpus.sides import cut_sides
from accent.corpus.stored import write_view
from accent.corpus.table import Table
from accent.corpus.text import transcripts_of
from accent.corpus.views import Piece
from accent.files import read_json, write_json
from accent.kaldi.archives import read_integers, stream, write_halves, write_integers
from accent.kaldi.waves import stream_waves


def _front_end(rate: int, scale_variance: bool) -> FrontEnd:
    return FrontEnd(rate, divide_by_deviation=scale_variance, halved=True)


DefaultFrontEnd = Annotated[FrontEnd, _front_end]


def features(waves: Path, default: DefaultFrontEnd, rate: int, features: Path, baseline: Path | None) -> None:
    """With the front end of the user's own `baseline`, or else the default one."""
    front_end = Baseline(baseline).front_end if baseline else default
    with features.open("wb") as file:
        write_halves(file, front_end.statics(stream_waves([waves]), rate))


def train(
    table: Table,
    features: list[Path],
    dictionaries: list[Path],
    voice: str | None,
    language: str,
    front_end: DefaultFrontEnd,
    size: tuple[int | None, int | None],
    baseline: Path,
    scratch: Path,
    threads: int,
) -> None:
    dictionary = read_dictionaries(dictionaries)
    make_baseline(
        baseline,
        scratch,
        features,
        transcripts_of(table, language),
        dictionary,
        voice,
        language,
        front_end,
        size,
        threads,
    )
    write_json(baseline / TEXTS, table["text"].tolist())


def take_own(
    source: Path, dictionaries: list[Path], voice: str | None, language: str, rate: int, baseline: Path
) -> None:
    take(source, baseline, read_dictionaries(dictionaries), voice, rate, language)


def drop_contexts(baseline: Path, context_free: Path) -> None:
    ContextFreeModel.of(Baseline(baseline)).save(context_free)


def align_shard(
    table: Table, shard: str, features: Path, baseline: Path, alignments: Path, counts: Path
) -> None:
    recogniser, rows = Baseline(baseline), table.where(table["shard"] == shard)
    said = recogniser.transcripts(rows)
    frames = dict(recogniser.front_end.stored([features], said))
    aligned = align(recogniser, frames.items(), said, alignment_lexicon(recogniser, said.values()))
    with alignments.open("wb") as file:
        write_integers(file, aligned.items())

    rows = rows.where(rows["adapt"])
    speaker = dict(zip(rows["key"].tolist(), rows["speaker_key"].tolist(), strict=True))
    by_speaker = {
        name: accumulate(recogniser.model, ((frames[key], aligned[key]) for key in keys))
        for name, keys in itertools.groupby(sorted(speaker.keys() & aligned.keys()), speaker.__getitem__)
    }
    save_counts(counts, by_speaker)


def cut_passages(
    table: Table,
    listing: Path,
    shard: str,
    source: Path,
    alignments: Path | None,
    baseline: Path | None,
    rate: int,
    waves: Path,
    found: Path,
) -> None:
    rows, planned, ends = table.where(table["shard"] == shard), defaultdict(list), {}
    for piece in map(Piece._make, read_json(listing / SIDES)):
        planned[piece.parents[0]].append(piece)
    if baseline and alignments:
        openings = {key: own[0].own["text"] for key, own in planned.items() if len(own) > 1}
        ends = ends_of(Baseline(baseline), rows, stream([alignments], read_integers, openings), openings)
    cutter = functools.partial(
        cut_sides, planned=planned, ends={key: round(rate * end) for key, end in ends.items()}
    )
    write_json(found, write_view(rows, source, cutter, rate, waves))
