"""The context-free form of the baseline, which the phonotactic and aligned families share."""

from pathlib import Path

from accent.asr.baseline import Baseline
from accent.phonotactic.compact import Compact


def merge(baseline: Path, compact: Path) -> None:
    Compact.of(Baseline(baseline)).save(compact)
