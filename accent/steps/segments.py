"""Measure the phones of one shard's transcribed speech, once for all folds."""

from pathlib import Path

from accent.aligned.segments import measure_all, save_measured
from accent.asr.baseline import Baseline
from accent.asr.text import transcripts_of
from accent.corpus.table import Table
from accent.kaldi.archives import read_integers, read_matrices, stream
from accent.phonotactic.compact import Compact


def measure(
    table: Table,
    baseline: Path,
    compact: Path,
    features: Path,
    segments: Path,
    alignments: Path | None = None,
) -> None:
    frames = dict(stream([features], read_matrices, set(table["key"].tolist())))
    transcripts = transcripts_of(table.find(list(frames)))
    aligned = dict(stream([alignments], read_integers)) if alignments else None
    measured = measure_all(Baseline(baseline), Compact.load(compact), frames, transcripts, aligned)
    save_measured(segments, dict(measured))
