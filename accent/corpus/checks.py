"""What decoding found, set against what was planned."""

from typing import Any

import numpy as np

from accent.corpus.table import Table

PLANNING_ONLY = ("recipe", "stamp", "place", "skippable", "problem", "least_seconds")


def with_facts(planned: Table, facts: dict[str, dict[str, Any]], rate: int) -> Table:
    """The planned rows with their true length, and the `problem` of each bad one."""
    found = [facts[key] for key in planned["key"].tolist()]
    problems = []
    for fact, known, least in zip(found, planned["problem"], planned["least_seconds"], strict=True):
        narrow = fact.get("rate", rate) < rate
        low = f"its {fact['rate']} Hz is below the experiment's {rate}. Set `rate: 8000`" if narrow else ""
        heard = fact.get("seconds", least)
        long = f"the transcript is too long to be said in {heard:.1f} s" if heard < least else ""
        problems.append(fact.get("problem") or known or low or long)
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


def overview(table: Table) -> str:
    """Speakers and hours of the good rows, by accent."""
    good, accents = is_good(table), sorted(set(table["accent"].tolist()) - {""})
    width = max(map(len, ["accent", *accents]))
    lines = [f"{'accent':{width}}  speakers  female    male     rows    hours  bad rows"]
    for name, rows in [*((accent, table["accent"] == accent) for accent in accents), ("all", good | ~good)]:
        genders = list(
            dict(zip(table["speaker"][rows & good], table["gender"][rows & good], strict=True)).values()
        )
        people = f"{len(genders):8}{genders.count('f'):8}{genders.count('m'):8}"
        hours = table["seconds"][rows & good].sum() / 3600
        lines.append(f"{name:{width}}  {people}{(rows & good).sum():9}{hours:9.2f}{(rows & ~good).sum():10}")
    return "\n".join(lines)
