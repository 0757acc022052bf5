"""`accent download`: fetch what a config names and the disk lacks."""

import argparse
import sys
from pathlib import Path

from accent.config.file import read_settings
from accent.corpus.download import fetch


def download(config: Path, dry_run: bool = False) -> bool:
    """Returns whether everything is now there."""
    settings = read_settings(config)
    baseline = settings.asr and settings.asr.baseline
    native = [baseline.corpus, baseline.test_corpus] if baseline else []
    corpora = filter(None, (settings.corpus, settings.test_corpus, *native))
    missing = [item for corpus in corpora for item in corpus.missing_downloads()]
    for url, target in missing:
        print(f"{'Would download' if dry_run else 'Downloading'} {url} to {target}", file=sys.stderr)
        if not dry_run:
            fetch(url, target)
    return not (dry_run and missing)


def main(options: argparse.Namespace) -> None:
    download(options.config)
