"""What decoding found, set against what was planned."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from accent.corpus.table import Table

Facts = Mapping[str, Mapping[str, Any]]  # by key: `seconds` and `rate`, or `problem`
PLANNING_ONLY = ("recipe", "stamp", "place", "skippable", "problem")


def with_facts(planned: Table, facts: Facts, rate: int) -> Table:
    """The planned rows with their true length, and the `problem` of each bad one."""
    found = [facts[key] for key in planned["key"].tolist()]
    problems = []
    for fact, known in zip(found, planned["problem"], strict=True):
        narrow = fact.get("rate", rate) < rate
        low = f"its {fact['rate']} Hz is below the experiment's {rate}. Set `rate: 8000`" if narrow else ""
        problems.append(fact.get("problem") or known or low)
    seconds = [fact.get("seconds", 0.0) for fact in found]
    return Table(planned.columns | {"seconds": seconds, "problem": problems})


def is_good(table: Table) -> np.ndarray:
    return table["problem"] == ""


def utterances(table: Table) -> Table:
    """The utterance table: good rows, without the columns that only this stage needs."""
    good = table.where(is_good(table))
    return Table({name: values for name, values in good.columns.items() if name not in PLANNING_ONLY})


def bad_rows(table: Table) -> list[str]:
    bad = table.where(~is_good(table))
    places = zip(bad["place"], bad["path"], bad["recipe"], bad["problem"], strict=True)
    lines = [f"{place}: {recipe or path}: {problem}." for place, path, recipe, problem in places]
    return sorted(lines, key=lambda line: (len(line.partition(":")[0]), line))
