"""Whether a run may go on, once every corpus is decoded."""

from collections.abc import Mapping

from accent.corpus.checks import bad_rows, is_good, overview, utterances
from accent.corpus.contradictions import in_folds
from accent.corpus.table import Table
from accent.corpus.views import WHOLE
from accent.errors import AccentError


def rejected_rows(tables: Mapping[str, Table]) -> list[tuple[str, str, str]]:
    """The id, path and problem of each bad row, if all may be skipped and the rest will do."""
    corpus = tables[WHOLE]
    if problems := [line for table in tables.values() for line in bad_rows(table.where(~table["skippable"]))]:
        remedy = f"{len(problems)} bad rows. Mend them, or set `skip_bad_rows: true` for their corpus."
        raise AccentError("\n".join([overview(corpus), "", *problems, remedy]))
    folds, accents = sorted(set(corpus["fold"].tolist()) - {-1}), sorted(set(corpus["accent"].tolist()))
    problems += in_folds(utterances(corpus), folds, accents)
    problems += [
        f"The {name} corpus has no usable rows." for name, it in tables.items() if not is_good(it).any()
    ]
    if problems:
        raise AccentError("\n".join(["Without the bad rows:", *problems]))
    bad = [table.where(~is_good(table)) for table in tables.values()]
    return [
        row for table in bad for row in sorted(zip(table["id"], table["path"], table["problem"], strict=True))
    ]
