"""The papers' figures, redrawn from a run. Each function gives nothing if the run lacks its data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from accent.recognition.conditions import BASELINE, POOLED, TRUE_ACCENT
from accent.report.findings import Findings, Row
from accent.report.names import system_title

STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # labels are users' text
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "svg.fonttype": "none",  # the browser then finds a font for any script
    "svg.hashsalt": "accent",
    "pdf.fonttype": 42,
}
WIDTH = 8.6
MARKERS = "os^Dv<>PX*"


def shortened(labels: Sequence[str], most: int = 24) -> list[str]:
    """Long labels lose their middle. Any that would then look alike are numbered."""
    cut = [it if len(it) <= most else f"{it[: most - 10]}…{it[-9:]}" for it in labels]
    return [it if cut.count(it) == 1 else f"{it} {at + 1}" for at, it in enumerate(cut)]


def panel_grid(count: int, across: int, height: float, shared: bool = False) -> tuple[Figure, list[Axes]]:
    across = min(across, count)
    down = -(-count // across)
    figure = Figure(figsize=(WIDTH, height * down))
    panels = figure.subplots(down, across, squeeze=False, sharey=shared).ravel().tolist()
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def legend(figure: Figure, handles: list, labels: list[str], title: str | None = None) -> None:
    """Given by hand, a label that starts with an underscore is kept."""
    figure.legend(handles, labels, title=title, loc="outside right upper", ncols=-(-len(labels) // 24))


def _curve(axes: Axes, places: list[float], rows: list[Row], column: str, label: str, at: int) -> None:
    values, low, high = (
        [float(row[name] or "nan") for row in rows] for name in (column, "ci_low", "ci_high")
    )
    errors = np.abs([np.subtract(values, low), np.subtract(high, values)])
    axes.errorbar(
        places, values, errors, label=label, marker=MARKERS[at % 10], ms=4, elinewidth=0.6, color=f"C{at}"
    )


def confusions(run: Findings) -> Figure | None:
    if not run.headlines:
        return None
    rows = run.table("confusions", system=run.main_system)
    names = list(dict.fromkeys(row["accent"] for row in rows))
    counts = np.array([int(row["n"]) for row in rows]).reshape(len(names), -1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure, (axes,) = panel_grid(1, 1, min(2.2 + 0.3 * len(names), WIDTH))
    axes.set_anchor("W")
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, rasterized=len(names) > 30)
    size, middles = min(9, 400 / len(names)), np.arange(len(names)) + 0.5
    for row, column in np.argwhere(counts) if len(names) <= 30 else []:
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(
            column + 0.5, row + 0.5, str(counts[row, column]), ha="center", va="center", color=colour, size=8
        )
    names = shortened(names)
    answered = [*names, "no answer"][: counts.shape[1]]
    axes.set_xticks(
        np.arange(len(answered)) + 0.5, answered, rotation=45, ha="right", rotation_mode="anchor", size=size
    )
    axes.set_yticks(middles, names, size=size)
    axes.set(xlabel="answer", ylabel="true accent", aspect="equal")
    axes.invert_yaxis()
    return figure


def seconds(run: Findings) -> Figure | None:
    systems = list(dict.fromkeys(row["system"] for row in run.table("seconds")))
    if not systems:
        return None
    figure, (axes,) = panel_grid(1, 1, 3.0)
    for at, system in enumerate(systems):
        rows = run.table("seconds", system=system)
        _curve(axes, [float(row["heard"]) for row in rows], rows, "accuracy", system_title(system), at)
    axes.set(xlabel="mean seconds of speech", ylabel="accuracy, %", xlim=(0, None), ylim=(0, None))
    figure.legend(loc="outside right upper")
    return figure


def wer_by_seconds(run: Findings) -> Figure | None:
    heard = {row["condition"]: float(row["own_seconds"] or 0) for row in run.table("conditions")}
    overall = {row["condition"]: row for row in run.table("wer", accent="all")}
    names = sorted((name for name in overall if heard.get(name)), key=heard.__getitem__)
    if not names:
        return None
    figure, (axes,) = panel_grid(1, 1, 3.4)
    for at, kind in enumerate(dict.fromkeys(name.partition("-")[0] for name in names)):
        own = [name for name in names if name.partition("-")[0] == kind]
        _curve(
            axes, [heard[name] for name in own], [overall[name] for name in own], "wer", run.title(kind), at
        )
    for name, dashes in ((BASELINE, "-"), (TRUE_ACCENT, "--"), (POOLED, ":")):
        if name in overall:
            axes.axhline(float(overall[name]["wer"]), label=run.title(name), color="grey", ls=dashes, lw=1)
    axes.set(xlabel="seconds heard of the test speaker", ylabel="word error, %", xlim=(0, None))
    figure.legend(loc="outside right upper")
    return figure


FIGURES = [confusions, seconds, wer_by_seconds]
