"""Word error by system and accent, with intervals and paired tests by speaker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from accent.corpus.table import Table
from accent.corpus.text import normalise, transcripts_of
from accent.scoring.formats import hresults, plain_id, write_lined_up, write_transcripts
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.statistics import INTERVAL, bootstrap_interval, percent, permutation_test
from accent.scoring.wer import COUNTS, GAP, Pairs, count, line_up
from accent.tsv import write_tsv

Row = list[object]


@dataclass(frozen=True)
class Scored:
    """One system's hypotheses against the references."""

    hypotheses: Hypotheses
    pairs: list[Pairs]
    counts: pd.DataFrame  # a row a reference: its table's columns, `COUNTS`, `errors` and `words`

    def by_speaker(self) -> pd.DataFrame:
        return self.counts.groupby("speaker_key")[["errors", "words"]].sum()


def score(hypotheses: Hypotheses, references: Table) -> Scored:
    """Every reference with words counts. One that the system has no hypothesis for is all deletions."""
    said = transcripts_of(references)
    pairs = [line_up(words, normalise(hypotheses.texts.get(key) or "")) for key, words in said.items()]
    counts = np.array([count(lined_up) for lined_up in pairs]).reshape(-1, len(COUNTS))
    columns = references.find(list(said)).columns | dict(zip(COUNTS, counts.T, strict=True))
    totals = {"errors": counts[:, 1:].sum(axis=1), "words": counts[:, :3].sum(axis=1)}
    return Scored(hypotheses, pairs, pd.DataFrame(columns | totals))


def wer_rows(scored: Scored, seed: int) -> Iterator[Row]:
    accents = scored.counts.groupby("accent") if "accent" in scored.counts else ()
    for accent, rows in [("all", scored.counts), *accents]:
        errors, words = rows.groupby("speaker_key")[["errors", "words"]].sum().to_numpy().T
        figures = map(percent, [errors.sum() / words.sum(), *bootstrap_interval(errors, words, seed)])
        yield [scored.hypotheses.system, accent, words.sum(), errors.sum(), *figures]


def condition_row(scored: Scored, baseline: Scored | None) -> Row:
    own, before = scored.hypotheses, baseline.counts["errors"].sum() if baseline else 0
    failed = sum(own.texts.get(key) is None for key in scored.counts["key"])
    reduction = percent(1 - scored.counts["errors"].sum() / before) if before else None
    kinds = scored.counts[list(COUNTS[1:])].sum()
    return [own.system, own.description, own.own_seconds, own.others_seconds, *kinds, failed, reduction]


def comparison_rows(scored: Sequence[Scored], seed: int) -> Iterator[Row]:
    speakers = {one.hypotheses.system: one.by_speaker() for one in scored}
    pairs = [(one.hypotheses.system, one.hypotheses.baseline) for one in scored]
    pairs += [(one.hypotheses.system, control) for one in scored for control in one.hypotheses.controls]
    for name, against in pairs:
        if name != against and against in speakers:
            both = speakers[name].join(speakers[against], how="inner", rsuffix="_against")
            first, words, second = (both[column] for column in ("errors", "words", "errors_against"))
            figures = [(first - second).sum() / words.sum(), *bootstrap_interval(first - second, words, seed)]
            p = float(f"{permutation_test(first, second, seed):.3g}")
            yield [name, against, *map(percent, figures), p]


def write_tables(folder: Path, scored: Sequence[Scored], seed: int) -> None:
    """`wer.tsv`, `conditions.tsv` and `wer_tests.tsv`."""
    header = ["condition", "accent", "words", "errors", "wer", *INTERVAL]
    write_tsv(folder / "wer.tsv", header, (row for one in scored for row in wer_rows(one, seed)))
    named = {one.hypotheses.system: one for one in scored}
    header = ["condition", "description", "own_seconds", "others_seconds", *COUNTS[1:], "failed", "reduction"]
    rows = (condition_row(one, named.get(one.hypotheses.baseline)) for one in scored)
    write_tsv(folder / "conditions.tsv", header, rows)
    header = ["condition", "against", "difference", *INTERVAL, "p"]
    write_tsv(folder / "wer_tests.tsv", header, comparison_rows(scored, seed))


def write_texts(folder: Path, scored: Sequence[Scored], reference: str = "reference") -> None:
    """The transcripts of systems that share their references, added to `folder` and its summary."""
    folder.mkdir(exist_ok=True)
    for one in scored:
        stem, names = folder / plain_id(one.hypotheses.system), list(map(plain_id, one.counts["id"]))
        pairs = dict(zip(names, one.pairs, strict=True))
        speakers = dict(zip(names, one.counts["speaker_key"], strict=True))
        for side, path, ending in [(1, stem, "rec"), *[(0, folder / reference, "lab")] * (one is scored[0])]:
            words = {name: [pair[side] for pair in own if pair[side] != GAP] for name, own in pairs.items()}
            write_transcripts(path, words, speakers, ending)
        write_lined_up(stem.with_suffix(".align"), pairs)
        with (folder / "summary.txt").open("a", encoding="utf-8") as file:
            summary = hresults(one.hypotheses.system, one.counts[list(COUNTS)].to_numpy())
            file.write("\n" * bool(file.tell()) + summary)
