"""From outcomes to the hypothesis table, and from that to word error."""

import shutil
from pathlib import Path

from accent.config.scoring import ScoringSettings
from accent.corpus.table import Table, tested_rows
from accent.recognition.conditions import NATIVE_CONDITION, Protocol
from accent.recognition.hypotheses import BACKOFFS, Gathered, gather, on_pieces
from accent.recognition.outcomes import load_outcomes
from accent.recognition.recogniser import prefix_of, recogniser
from accent.scoring.hypotheses import load_hypotheses, save_hypotheses
from accent.scoring.reading import read_hypotheses
from accent.scoring.results import write_results
from accent.tsv import write_tsv


def gather_hypotheses(
    recognisers: list[str],
    protocol: Protocol,
    outcomes: list[Path],
    hypotheses: Path,
    native: Path,
    backoffs: Path,
) -> None:
    found: list[Gathered] = []
    natives: list[Gathered] = []
    for name in recognisers:
        record, own = recogniser(name), load_outcomes(path for path in outcomes if path.parts[2] == name)
        prefix = prefix_of(name)
        found += gather(own, protocol.of(record).conditions(record.adapts_to_speaker), prefix)
        natives += gather(own, [NATIVE_CONDITION], prefix)
    save_hypotheses(hypotheses, (one for one, _ in found))
    save_hypotheses(native, (one for one, _ in natives))
    write_tsv(backoffs, BACKOFFS, (row for _, rows in found for row in rows))


def read_supplied(table: Table, view: Table, files: dict[str, Path], language: str, hypotheses: Path) -> None:
    whole, pieces = table.where(tested_rows(table)), view.where(tested_rows(view))
    systems = (read_hypotheses(name, path, whole) for name, path in files.items())
    save_hypotheses(hypotheses, (on_pieces(one, whole, pieces, language) for one in systems))


def tables(
    table: Table,
    native_table: Table | None,
    hypotheses: list[Path],
    native: Path,
    further: list[Path],
    scoring: ScoringSettings,
    seed: int,
    transcripts: Path,
) -> None:
    natives = (native_table, load_hypotheses([native])) if native_table else None
    write_results(
        transcripts.parent,
        table.where(tested_rows(table)),
        load_hypotheses(hypotheses),
        scoring,
        seed,
        natives,
    )
    for path in further:
        shutil.copyfile(path, transcripts / path.name)
