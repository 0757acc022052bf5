"""Measure the phones of transcribed speech, and describe the accents by them."""

from pathlib import Path

from accent.acoustic.baseline import Baseline
from accent.acoustic.context_free import ContextFreeModel
from accent.corpus.table import Table
from accent.identification.aligned.segments import load_measured, measure_all, save_measured
from accent.kaldi.archives import read_integers, stream
from accent.tsv import write_tsv


def measure(
    table: Table, baseline: Path, context_free: Path, features: Path, segments: Path, alignments: Path
) -> None:
    recogniser = Baseline(baseline)
    frames = dict(recogniser.front_end.stored([features], set(table["key"].tolist())))
    said = recogniser.transcripts(table.find(list(frames)))
    aligned = dict(stream([alignments], read_integers))
    measured = measure_all(recogniser, ContextFreeModel.load(context_free), frames, said, aligned)
    save_measured(segments, dict(measured))


def describe(table: Table, context_free: Path, segments: list[Path], distinctive: Path) -> None:
    import pandas as pd

    from accent.identification.aligned.distinctions import HEADER, distinctions, joined

    rows = pd.DataFrame(
        table.columns | {"measured": pd.Series(load_measured(table["key"].tolist(), segments))}
    )
    speakers = rows.dropna().groupby("speaker_key")
    measured, accents = [joined(own.tolist()) for _, own in speakers["measured"]], speakers["accent"].first()
    names = ContextFreeModel.load(context_free).phones.tolist()
    write_tsv(distinctive, HEADER, distinctions(measured, accents.to_numpy(str), names) if measured else [])
