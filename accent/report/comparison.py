"""Two runs side by side: their settings, and paired tests on the speakers that they share."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from accent.errors import AccentError
from accent.report.findings import Findings
from accent.report.sheet import Sheet
from accent.scoring.statistics import bootstrap_interval, permutation_test, rounded_p

UNSET = "(not set)"
COUNTS = ["name", "speaker", "accent", "count", "total"]


def open_run(folder: Path) -> Findings:
    for place in (folder / "results", folder):
        if (place / "about.json").is_file():
            return Findings(place.iterdir())
    raise AccentError(f"{folder} holds no results: there is no results/about.json. Finish a run there first.")


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, str(value)


def settings(first: Findings, second: Findings) -> Sheet:
    one, other = (
        dict(_flat({**run.about["config"], "version": run.about["versions"]})) for run in (first, second)
    )
    rows = [
        [name, one.get(name, UNSET), other.get(name, UNSET)]
        for name in one | other
        if one.get(name) != other.get(name)
    ]
    return Sheet("Settings and versions that differ.", ["setting", "A", "B"], rows)


def _right(run: Findings) -> pd.DataFrame:
    systems = [row["system"] for row in run.headlines]
    rows = [
        (it["system"], it["speaker"], it["accent"], it["accent"] == it["predicted"], 1)
        for it in run.table("predictions")
        if it["system"] in systems
    ]
    return pd.DataFrame(rows, columns=COUNTS)


def _wrong(run: Findings) -> pd.DataFrame:
    rows = [
        (it["condition"], it["speaker"], "", int(it["errors"]), int(it["words"]))
        for it in run.table("wer_speakers")
    ]
    return pd.DataFrame(rows, columns=COUNTS)


def _paired(first: pd.DataFrame, second: pd.DataFrame) -> Iterator[list[str]]:
    """Systems are paired by name, or else the first of each. Speakers are paired by name and label."""
    names = [list(dict.fromkeys(own["name"])) for own in (first, second)]
    pairs = [(name, name) for name in names[0] if name in names[1]] or list(zip(*names, strict=False))[:1]
    for pair in pairs:
        one, other = (
            own[own["name"] == name].groupby(["speaker", "accent"])[["count", "total"]].sum()
            for own, name in zip((first, second), pair, strict=True)
        )
        both = one.join(other, how="inner", rsuffix="_b").query("total > 0 and total_b > 0").astype(float)
        if len(both):
            # Where a speaker's rows differ, their rate in each run counts for the mean of the two totals.
            totals = ((both["total"] + both["total_b"]) / 2).to_numpy()
            counts = [totals * (both[f"count{it}"] / both[f"total{it}"]).to_numpy() for it in ("", "_b")]
            rates, change = [100 * own.sum() / totals.sum() for own in counts], counts[1] - counts[0]
            low, high = 100 * bootstrap_interval(change, totals)
            p = rounded_p(permutation_test(np.rint(1000 * change), 0 * change))
            difference = f"{rates[1] - rates[0]:+.1f} ({low:.1f} to {high:.1f})"
            yield [
                ", ".join(dict.fromkeys(pair)),
                str(len(both)),
                *(f"{it:.1f}" for it in rates),
                difference,
                f"{p:.2g}",
            ]


def compare(first: Findings, second: Findings) -> Iterator[str]:
    """Paragraphs to print."""
    differing = settings(first, second)
    yield (
        f"{differing.caption}\n{differing.text()}"
        if differing.rows
        else "The settings and versions are the same.\n"
    )
    for title, counts, file in (
        ("Accuracy", _right, "predictions.tsv"),
        ("Word error", _wrong, "wer_speakers.tsv"),
    ):
        own = counts(first), counts(second)
        if lacking := [name for name, it in zip("AB", own, strict=True) if it.empty]:
            yield from [f"{title} is not compared: {lacking[0]} has no {file}.\n"] * (len(lacking) == 1)
        elif rows := list(_paired(*own)):
            caption = f"{title} on the speakers in both, in percent, with a 95% interval and a paired test."
            yield f"{caption}\n{Sheet('', ['system', 'speakers', 'A', 'B', 'B minus A', 'p'], rows).text()}"
        else:
            yield f"{title} is not compared: the runs share no tested speaker with the same name and label.\n"
