"""`accent check`: a corpus's summary, and every problem in it."""

import argparse
import os
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from accent.cli import CORPUS_OPTIONS, given_options
from accent.config import validate
from accent.config.file import read_settings
from accent.corpus.checks import bad_rows, is_good, overview, with_facts
from accent.corpus.contradictions import among_rows
from accent.corpus.conversion import Facts, converted, read_source
from accent.corpus.dataset import Dataset
from accent.corpus.demo.voices import record
from accent.corpus.experiment import Experiment
from accent.corpus.planning import choose_rate, make_dataset, plan_datasets, with_folds
from accent.corpus.source import read_corpus
from accent.corpus.table import ALL, Table, tested_rows
from accent.corpus.verdict import rejected_rows
from accent.corpus.views import WHOLE
from accent.errors import AccentError
from accent.parallel import ordered_map
from accent.scoring.reading import read_hypotheses
from accent.workflow.admission import check_scoring, plug_ins_of


def _decoded(dataset: Dataset, rate: int) -> Table:
    rows, facts = dataset.rows, Facts()

    def decode(own: slice) -> None:
        for _ in converted(rows.where(own), rate, record if dataset.synthetic else read_source, facts):
            pass

    threads = 1 if dataset.synthetic else min(4, os.cpu_count() or 1)
    list(ordered_map(decode, rows.runs("speaker_key").values(), threads))
    return with_facts(rows, facts, rate)


def _refusals(experiment: Experiment) -> list[str]:
    """What a run would say of the config, and of the user's hypotheses."""

    def prepare() -> None:
        for records in plug_ins_of(experiment):
            for plug_in in records.values():
                plug_in.prepared(experiment, ALL)

    rows, asr, problems = experiment.datasets[WHOLE].rows, experiment.settings.asr, []
    files, tested = asr.hypotheses if asr else {}, rows.where(tested_rows(rows))
    checks: list[Callable[[], object]] = [prepare, partial(check_scoring, experiment)]
    checks += [partial(read_hypotheses, name, path, tested) for name, path in files.items()]
    for check in checks:
        try:
            check()
        except AccentError as error:
            problems.append(str(error))
    return problems


def main(given: argparse.Namespace) -> None:
    """Print the summary of a corpus, or of a config's corpora, and raise every problem."""
    path, options = given.corpus, given_options(given, CORPUS_OPTIONS)
    problems: list[str] = []
    advice = "No problems."
    if is_config := path.suffix.lower() in (".yaml", ".yml"):
        if options:
            raise AccentError(f"Set `{min(options)}` in {path.name}, not on the command line.")
        datasets, rate = plan_datasets(settings := read_settings(path))
        problems += _refusals(Experiment(settings, datasets, rate))
        datasets = {name: dataset for name, dataset in datasets.items() if not dataset.origin}
    else:
        settings = validate({"corpus": {"path": path, **options}}, Path.cwd() / "accent check")
        source = read_corpus(settings.corpus)
        rows, rate = source.rows, choose_rate([source])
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
    tables = {}
    for name, dataset in datasets.items():
        tables[name] = table = _decoded(dataset, rate)
        print(f"{name}{' (synthetic)' * dataset.synthetic}, at {rate} Hz", overview(table), sep="\n")
        skipped = table["problem"][table["skippable"] & ~is_good(table)]
        for reason, count in Counter(
            [*skipped, *sorted(reason for *_, reason in dataset.left_out)]
        ).most_common():
            print(f"Left out {count}: {reason}.")
        print(*dataset.notes, "", sep="\n")
        problems += bad_rows(table.where(~table["skippable"]))
    if not problems and is_config:
        rejected_rows(tables)  # what is left without the bad rows must do too
    if problems:
        raise AccentError("\n".join([*problems, f"Problems: {len(problems)}."]))
    print(advice)
