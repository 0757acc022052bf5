"""The token table, the TextGrids and the vowel table, in one pass over the aligned rows."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from accent.acoustic.alignment import alignment_lexicon
from accent.acoustic.baseline import Baseline
from accent.corpus.table import Speech, Table
from accent.report.phonetics import textgrids, tokens, vowels
from accent.tsv import write_tsv


def write_phonetics(
    baseline: Baseline,
    table: Table,
    facts: Mapping[str, Mapping[str, float]],
    alignments: Mapping[str, np.ndarray],
    speech: Iterable[tuple[str, Speech]],
    folder: Path,
) -> None:
    """`speech` is that of the aligned rows, in key order. `facts` are what decoding found of each."""
    table, said = table.find(list(alignments)), baseline.transcripts(table)
    rows: dict[str, dict[str, Any]] = {}
    for values in zip(*(column.tolist() for column in table.columns.values()), strict=True):
        row = dict(zip(table.columns, values, strict=True))
        rows[row["key"]] = row | {**facts[row["key"]], "recording": row["id" if row["recipe"] else "path"]}
    names = textgrids.file_names({row["recording"]: not row["recipe"] for row in rows.values()})
    lexicon, awaited = (
        alignment_lexicon(baseline, said.values()),
        Counter(row["recording"] for row in rows.values()),
    )
    unfinished, medians = defaultdict[str, list[tuple[str, list[tokens.Token]]]](list), list[Any]()

    def lines() -> Iterator[tuple[object, ...]]:
        for _, own in itertools.groupby(speech, lambda pair: rows[pair[0]]["speaker"]):
            spoken = []
            for key, one in own:
                found = list(
                    tokens.tokens(baseline, lexicon, alignments[key], said[key], one, row := rows[key])
                )
                yield from ((*(row[name] for name in tokens.HEADER[:4]), *token) for token in found)
                spoken += found
                unfinished[recording := row["recording"]].append((row["speaker"], found))
                if len(unfinished[recording]) == awaited[recording]:
                    textgrids.write_textgrid(
                        folder / "textgrids" / names[recording], unfinished.pop(recording), row["length"]
                    )
            medians.extend(vowels.speaker_medians(row["accent"], spoken))

    (folder / "textgrids").mkdir()
    write_tsv(folder / "tokens.tsv", tokens.HEADER, lines())
    write_tsv(folder / "vowels.tsv", vowels.HEADER, vowels.vowel_rows(medians))
