"""The report, and the evidence that it plays."""

from pathlib import Path

import numpy as np

from accent.corpus.stored import TableSpeech
from accent.corpus.table import Speech
from accent.files import read_json, read_merged, write_json
from accent.kaldi.archives import read_integers, stream
from accent.report.findings import Findings
from accent.workflow.times import times_by_rule


def measure_tokens(
    speech: TableSpeech, found: list[Path], baseline: Path, alignments: list[Path], tokens: Path
) -> None:
    from accent.acoustic.baseline import Baseline
    from accent.report.phonetics.writing import write_phonetics

    aligned = dict(stream(alignments, read_integers))
    heard = ((key, Speech(samples, speech.rate)) for key, samples in speech.samples(list(aligned)))
    write_phonetics(Baseline(baseline), speech.table, read_merged(found), aligned, heard, tokens.parent)


def collect_audio(
    results: list[Path], speech: TableSpeech, found: list[Path], seed: int, sounds: Path
) -> None:
    from accent.report.sounds import collect

    starts = {key: fact.get("start", 0.0) for key, fact in read_merged(found).items()}
    write_json(sounds, collect(Findings(results), speech, starts, seed))


def render(results: list[Path], points: list[Path], sounds: Path | None, page: Path) -> None:
    from accent.report.page import write

    projected = {name: values for path in points for name, values in np.load(path).items()}
    times = {rule: [job.wall for job in jobs] for rule, jobs in times_by_rule(Path("logs")).items()}
    write(Findings(results), page.parent, projected, read_json(sounds) if sounds else {}, times)
