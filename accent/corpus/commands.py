"""`accent check` and `accent download`."""

import os
import sys
from collections import Counter
from pathlib import Path

from accent.config import Settings, validate
from accent.config.corpus import CorpusSettings
from accent.config_file import read_config
from accent.corpus.checks import bad_rows, is_good, overview, with_facts
from accent.corpus.contradictions import among_rows
from accent.corpus.conversion import Facts, converted, read_source
from accent.corpus.planning import Dataset, choose_rate, make_dataset, plan_datasets, read_corpus, with_folds
from accent.corpus.selection import kept
from accent.corpus.table import Table
from accent.demo.voices import record
from accent.errors import AccentError
from accent.parallel import ordered_map


def read_settings(config: Path) -> Settings:
    return validate(read_config(config), config.resolve())


def corpora(settings: Settings) -> list[CorpusSettings]:
    native = [settings.asr.baseline.corpus, settings.asr.baseline.test_corpus] if settings.asr else []
    return [corpus for corpus in (settings.corpus, settings.test_corpus, *native) if corpus]


def download(config: Path, dry_run: bool = False) -> bool:
    """Fetch what the config names and the disk lacks. Returns whether everything is now there."""
    from accent.corpus.download import fetch

    missing = [item for corpus in corpora(read_settings(config)) for item in corpus.missing_downloads()]
    for url, target in missing:
        print(f"{'Would download' if dry_run else 'Downloading'} {url} to {target}", file=sys.stderr)
        if not dry_run:
            fetch(url, target)
    return not (dry_run and missing)


def _decoded(dataset: Dataset, rate: int) -> Table:
    rows, facts = dataset.rows, Facts()

    def decode(speaker: str) -> None:
        own = rows.where(rows["speaker_key"] == speaker)
        for _ in converted(own, rate, record if dataset.synthetic else read_source, facts):
            pass

    threads = 1 if dataset.synthetic else min(4, os.cpu_count() or 1)
    list(ordered_map(decode, sorted(set(rows["speaker_key"].tolist())), threads))
    return with_facts(rows, facts, rate)


def check(path: Path, options: dict[str, object]) -> None:
    """Print the summary of a corpus, or of a config's corpora, and raise every problem."""
    problems: list[str] = []
    advice = "No problems."
    if path.suffix.lower() in (".yaml", ".yml"):
        if options:
            raise AccentError(f"Set `{min(options)}` in {path.name}, not on the command line.")
        datasets, rate = plan_datasets(read_settings(path))
        datasets.pop("cuts", None)
    else:
        settings = validate({"corpus": {"path": path, **options}}, Path.cwd() / "accent check")
        source = read_corpus(settings.corpus)
        rows, rate = kept(source.rows), choose_rate([source])
        problems += among_rows(rows, labelled=(labelled := any(row.accent for row in rows)))
        datasets = {"corpus": make_dataset(source, rate, {})}
        if not labelled:
            advice = (
                "It has no accents, so it can only train or test a baseline, unless `metadata` adds them."
            )
        elif not problems:
            try:
                with_folds(source, settings, rate)
            except AccentError as error:
                advice = f"To run it, the config must settle this:\n{error}"
    for name, dataset in datasets.items():
        table = _decoded(dataset, rate)
        print(f"{name}{' (synthetic)' * dataset.synthetic}, at {rate} Hz", overview(table), sep="\n")
        skipped = table["problem"][table["skippable"] & ~is_good(table)]
        for reason, count in Counter([*skipped, *(reason for *_, reason in dataset.left_out)]).most_common():
            print(f"Left out {count}: {reason}.")
        print()
        problems += bad_rows(table.where(~table["skippable"]))
    if problems:
        raise AccentError("\n".join([*problems, f"Problems: {len(problems)}."]))
    print(advice)
