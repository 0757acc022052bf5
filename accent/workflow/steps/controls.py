"""What else could explain an accuracy."""

from pathlib import Path

import numpy as np

from accent.corpus.copies import copies, fingerprint
from accent.corpus.spectra import band_energies, load_measure, quiet_spectrum
from accent.corpus.table import Table, tested_rows
from accent.identification.fusion.model import Fusions
from accent.identification.scores import save_scores
from accent.identification.silence import silence_scores
from accent.kaldi.waves import stream_waves
from accent.report.checks import SILENCE, verdicts
from accent.tsv import read_tsv, write_tsv


def measure(waves: list[Path], rate: int, measures: Path) -> None:
    bands = ((key, band_energies(samples, rate)) for key, samples in stream_waves(waves))
    found = [(key, quiet_spectrum(own), fingerprint(own).astype(np.float32)) for key, own in bands]
    keys, quiet, fingerprints = zip(*found, strict=True)
    np.savez(measures, keys=keys, quiet=quiet, fingerprints=fingerprints)


def classify_silence(table: Table, folds: list[str], measures: Path, scores: Path) -> None:
    found = silence_scores(table, folds, load_measure(measures, "quiet", table["key"]).astype(float))
    tested = tested_rows(table)
    save_scores(scores, {SILENCE: found[tested]}, table["key"][tested], np.unique(table["accent"]))


def judge(
    table: Table,
    identified: Table,
    measures: Path,
    accuracy: Path,
    fusions: list[Path],
    seed: int,
    duplicates: Path,
    checks: Path,
) -> None:
    found = copies(
        load_measure(measures, "fingerprints", table["key"]), table["seconds"], table["speaker_key"]
    )
    named = list(zip(*(table[name].tolist() for name in ("id", "speaker", "fold_name")), strict=True))
    pairs = [(*named[first], *named[second], round(similarity, 4)) for first, second, similarity in found]
    write_tsv(
        duplicates, ["id", "speaker", "fold", "other_id", "other_speaker", "other_fold", "similarity"], pairs
    )
    rows = verdicts(table, identified, read_tsv(accuracy), pairs, list(map(Fusions.load, fusions)), seed)
    write_tsv(checks, ["check", "status", "message"], rows)
