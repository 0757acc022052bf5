"""A small cut of the Speech Accent Archive, where `ACCENT_TEST_DATA` has it."""

import random

from support import real_data, run_workflow

from accent.tsv import read_tsv, write_tsv

ACCENTS = {"english_usa", "mandarin", "russian"}


def test_real_accents_are_identified_and_shuffled_labels_are_not(tmp_path):
    manifest = real_data("saa12/manifest.tsv")
    rows = [row for row in read_tsv(manifest) if row["accent"] in ACCENTS]

    def interval(labels):
        cut = [
            [manifest.parent / r["path"], r["speaker"], r["fold"], a]
            for r, a in zip(rows, labels, strict=True)
        ]
        write_tsv(tmp_path / "manifest.tsv", ["path", "speaker", "fold", "accent"], cut)
        config = {"corpus": {"path": "manifest.tsv"}, "ivector": {"ubm_sizes": [64], "dims": [30, 80]}}
        run_workflow(tmp_path, config, "results/accuracy.tsv")
        [row] = [row for row in read_tsv(tmp_path / "results/accuracy.tsv") if row["system"] == "ivector"]
        return float(row["ci_low"]), float(row["ci_high"])

    labels = [row["accent"] for row in rows]
    assert interval(labels)[0] > 50
    low, high = interval(random.Random(0).sample(labels, len(labels)))
    assert low < 100 / 3 < high
