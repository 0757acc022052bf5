"""From the planned rows to checked utterance tables."""

from pathlib import Path
from typing import Any

from accent.corpus.checks import bad_rows, is_good, overview, utterances, with_facts
from accent.corpus.contradictions import in_folds
from accent.corpus.table import Table
from accent.errors import AccentError
from accent.files import read_json, write_json
from accent.tsv import write_tsv


def list_rows(config: dict[str, Any], listed: dict[str, str], rows: list[Path], left_out: Path) -> None:
    """Plan again, because the rows are too many for a command line."""
    from accent.config import Settings
    from accent.corpus.planning import plan_datasets

    datasets, _ = plan_datasets(Settings.model_validate(config))
    if any(datasets[name].whole_digest() != planned for name, planned in listed.items()):
        raise AccentError(
            "The corpus has changed since the run began, or its loader gives other rows each time. "
            "Repeat the command once it is steady."
        )
    for path in rows:
        datasets[path.parent.name].rows.save(path)
    write_json(left_out, [row for dataset in datasets.values() for row in dataset.left_out])


def _decoded(rows: Path, found: list[Path], rate: int) -> Table:
    own = [path for path in found if path.is_relative_to(rows.parent)]
    return with_facts(
        Table.load(rows), {key: it for path in own for key, it in read_json(path).items()}, rate
    )


def check(rows: list[Path], found: list[Path], left_out: Path, rate: int, rejected: Path) -> None:
    tables = {path.parent.name: _decoded(path, found, rate) for path in rows}
    problems = [line for table in tables.values() for line in bad_rows(table.where(~table["skippable"]))]
    if problems:
        problems.append(
            f"{len(problems)} bad rows. Mend them, or set `skip_bad_rows: true` for their corpus."
        )
        raise AccentError("\n".join([overview(tables["corpus"]), "", *problems]))
    corpus = tables["corpus"]
    folds, accents = sorted(set(corpus["fold"].tolist()) - {-1}), sorted(set(corpus["accent"].tolist()))
    problems += in_folds(utterances(corpus), folds, accents)
    problems += [
        f"The {name} corpus has no usable rows." for name, it in tables.items() if not is_good(it).any()
    ]
    if problems:
        raise AccentError("\n".join(["Without the bad rows:", *problems]))
    bad = [table.where(~is_good(table)) for table in tables.values()]
    skipped = [
        row for table in bad for row in sorted(zip(table["id"], table["path"], table["problem"], strict=True))
    ]
    write_tsv(rejected, ["id", "path", "reason"], [*skipped, *read_json(left_out)])


def make_table(rows: Path, found: list[Path], rate: int, table: Path) -> None:
    utterances(_decoded(rows, found, rate)).save(table)
