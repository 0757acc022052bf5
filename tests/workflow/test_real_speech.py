"""A small cut of the Speech Accent Archive, where `ACCENT_TEST_DATA` has it."""

import random

from support import real_data, run_workflow

from accent.tsv import read_tsv, write_tsv

ACCENTS = {"english_usa", "mandarin", "russian"}


def test_real_accents_are_identified_and_shuffled_labels_are_not(tmp_path):
    manifest = real_data("saa12/manifest.tsv")
    rows = sorted(
        (row for row in read_tsv(manifest) if row["accent"] in ACCENTS), key=lambda row: row["fold"]
    )

    def accuracy(labels):
        cut = [
            [manifest.parent / r["path"], r["speaker"], r["fold"], a, 14]
            for r, a in zip(rows, labels, strict=True)
        ]
        write_tsv(tmp_path / "manifest.tsv", ["path", "speaker", "fold", "accent", "end"], cut)
        config = {"corpus": {"path": "manifest.tsv"}, "ivector": {"ubm_sizes": [64], "dims": [40]}}
        config |= {"inner_folds": 2, "backends": {"pairings": ["lda-lda", "sda-lda"]}}
        run_workflow(tmp_path, config, "results/accuracy.tsv")
        [row] = [row for row in read_tsv(tmp_path / "results/accuracy.tsv") if row["system"] == "ivector"]
        return float(row["accuracy"])

    assert accuracy([row["accent"] for row in rows]) > 60
    # Shuffled within each fold, so that the folds keep their balance. Chance has a standard error of 5 points
    # on 90 speakers, and more in cross-validation, where the folds train one another.
    chance = random.Random(0)
    shuffled = [row["accent"] for row in sorted(rows, key=lambda row: (row["fold"], chance.random()))]
    assert abs(accuracy(shuffled) - 100 / 3) < 15
