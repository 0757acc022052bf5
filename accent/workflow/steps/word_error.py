"""From outcomes to the hypothesis table, and from that to word error."""

import shutil
from pathlib import Path

from accent.corpus.table import Table, tested_rows
from accent.recognition.conditions import NATIVE_CONDITION, Protocol
from accent.recognition.hypotheses import BACKOFFS, Gathered, gather
from accent.recognition.outcomes import load_outcomes
from accent.recognition.recogniser import recogniser
from accent.scoring.hypotheses import load_hypotheses, save_hypotheses
from accent.scoring.results import score, write_tables, write_texts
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
        prefix = f"{name}/" if record.prefix is None else record.prefix
        found += gather(own, protocol.conditions(record.adapts_to_speaker), prefix)
        natives += gather(own, [NATIVE_CONDITION], prefix)
    save_hypotheses(hypotheses, (one for one, _ in found))
    save_hypotheses(native, (one for one, _ in natives))
    write_tsv(backoffs, BACKOFFS, (row for _, rows in found for row in rows))


def tables(
    table: Table,
    native_table: Table | None,
    hypotheses: Path,
    native: Path,
    further: list[Path],
    seed: int,
    transcripts: Path,
) -> None:
    accented = [score(one, table.where(tested_rows(table))) for one in load_hypotheses([hypotheses])]
    natives = [score(one, native_table) for one in load_hypotheses([native]) if native_table]
    write_tables(transcripts.parent, accented + natives, seed)
    write_texts(transcripts, accented)
    write_texts(transcripts, natives, "native-reference")
    for path in further:
        shutil.copyfile(path, transcripts / path.name)
