"""From the planned rows to checked utterance tables."""

from pathlib import Path

from accent.corpus.checks import bad_rows, is_good, overview, utterances, with_facts
from accent.corpus.contradictions import in_folds
from accent.corpus.listing import LEFT_OUT, listed_rows
from accent.corpus.table import Table
from accent.errors import AccentError
from accent.files import read_json, write_json
from accent.tsv import write_tsv


def _decoded(listing: Path, dataset: str, found: list[Path], rate: int) -> Table:
    own = [path for path in found if path.parent.parent.name == dataset]
    facts = {key: fact for path in own for key, fact in read_json(path).items()}
    return with_facts(listed_rows(listing, dataset), facts, rate)


def check(listing: Path, datasets: list[str], found: list[Path], rate: int, rejected: Path) -> None:
    tables = {name: _decoded(listing, name, found, rate) for name in datasets}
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
    write_tsv(rejected, ["id", "path", "reason"], [*skipped, *read_json(listing / LEFT_OUT)])


def keep(listing: Path, dataset: str, found: list[Path], rate: int, kept: Path) -> None:
    good = utterances(_decoded(listing, dataset, found, rate))
    # Once the file is there no rule makes it again, so it must never be there in part.
    unfinished = kept.with_suffix(".unfinished")
    write_json(
        unfinished, {"seconds": dict(zip(good["key"].tolist(), good["seconds"].tolist(), strict=True))}
    )
    unfinished.rename(kept)


def write_table(table: Table, written: Path) -> None:
    table.save(written)
