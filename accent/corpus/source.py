"""One corpus's rows after the config's selection. Only those that are kept are held in memory."""

import math
import zlib
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from operator import attrgetter

from accent.config.corpus import CorpusSettings, PartSettings
from accent.corpus.contradictions import MAX_ROWS
from accent.corpus.loading import load_rows
from accent.corpus.probing import Headers, probe
from accent.corpus.rows import LABELS, Row
from accent.corpus.selection import cap, kept, select
from accent.errors import AccentError
from accent.spool import Spool

SELECTED_BY = (*LABELS, "gender", "left_out")
AT_A_TIME = 200_000  # rows that are measured, before `max_minutes_per_speaker` thins them
LeftOut = tuple[str, str, str]  # id, path and reason


@dataclass
class Source:
    """The rows of one corpus, or of a training corpus and its test corpus."""

    synthetic: bool
    rows: list[Row] = field(default_factory=list)
    left_out: Spool[LeftOut] = field(default_factory=Spool)
    rates: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def sift(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Those that are kept. The others are recorded."""
        for row in rows:
            if row.left_out:
                self.left_out.extend([(row.id, row.path, row.left_out)])
            else:
                yield row


def read_corpus(
    corpus: CorpusSettings, headers: Headers | None = None, parts: PartSettings | None = None
) -> Source:
    source, labels_of = Source(synthetic=corpus.loader == "demo"), attrgetter(*SELECTED_BY)
    listed, kinds = load_rows(corpus, source.notes), dict[tuple[str, ...], Row]()
    for row in listed:  # selection looks at labels alone, so one row stands for all that share them
        if kind := kinds.get(labels_of(row)):
            kind.count += 1
        else:
            kinds[labels_of(row)] = copy(row)
    source.notes += select(list(kinds.values()), corpus)
    if not (wanted := kept(kinds.values())):
        first = next(iter(kinds.values())).left_out
        raise AccentError(f"Every row of {corpus.path} is left out. The first: {first}.")
    count, speakers = sum(kind.count for kind in wanted), len({kind.speaker for kind in wanted})
    if not corpus.max_minutes_per_speaker:
        _within_limit(count)

    def relabelled(row: Row) -> Row:
        for name, label in zip(SELECTED_BY, labels_of(kinds[labels_of(row)]), strict=True):
            setattr(row, name, label)
        return row

    heaps = [Spool[Row]() for _ in range(math.ceil(count / AT_A_TIME))]
    for row in source.sift(map(relabelled, listed)):
        heaps[zlib.crc32(row.speaker_key.encode()) % len(heaps)].extend([row])
    count = shortened = 0
    for rows in map(list, heaps):
        source.rates |= set() if source.synthetic else probe(rows, speakers, headers)
        if corpus.max_minutes_per_speaker:
            shortened += cap(rows, corpus.max_minutes_per_speaker, parts or PartSettings())
        count += len(rows := list(source.sift(rows)))
        source.rows += rows if count <= MAX_ROWS else []
    _within_limit(count)
    if shortened:
        source.notes.append(f"Shortened {shortened:,} long rows to `max_minutes_per_speaker`.")
    return source


def _within_limit(count: int) -> None:
    if count > MAX_ROWS:
        raise AccentError(
            f"The corpus has {count:,} rows, and the limit is {MAX_ROWS:,}. Use `max_minutes_per_speaker`."
        )
