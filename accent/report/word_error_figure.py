"""The figure of word error by accent."""

import textwrap

import numpy as np
from matplotlib.figure import Figure

from accent.report.figures import panel_grid, shortened
from accent.report.findings import Findings
from accent.report.word_error import is_real
from accent.report.word_error_tables import shown_accents
from accent.scoring.scored import EVERYONE


def wer_by_accent(run: Findings) -> Figure | None:
    """A panel a condition, and in it a row an accent."""
    if not (accents := shown_accents(run)):
        return None
    found = {(row["condition"], row["accent"]): row for row in run.table("wer")}
    real = {(row["condition"], row["accent"]) for row in run.table("wer_gaps") if is_real(row)}
    names = [name for name, accent in found if accent == accents[0]]
    figure, panels = panel_grid(len(names), 4, 1.1 + 0.19 * len(accents), shared=True)
    widest = 1.3 * max(float(found[name, accent]["wer"]) for name in names for accent in accents) or 1
    for axes, name in zip(panels, names, strict=True):
        wer, low, high = np.array(
            [
                [float(found[name, it][column] or "nan") for it in accents]
                for column in ("wer", "ci_low", "ci_high")
            ]
        )
        colours = ["C3" if (name, accent) in real else "C0" for accent in accents]
        axes.axvline(float(found[name, EVERYONE]["wer"]), color="grey", lw=0.8, ls="--")
        axes.hlines(range(len(accents)), low, high, colours, lw=1.2)
        faces = [colour if colour == "C3" else "white" for colour in colours]
        axes.scatter(wer, range(len(accents)), 20, faces, edgecolors=colours, zorder=3, clip_on=False)
        axes.set_title(textwrap.fill(shortened([run.title(name)], 60)[0], 22), fontsize=9)
        axes.set(xlim=(0, widest), ylim=(len(accents) - 0.5, -0.5))
        axes.locator_params("x", nbins=5)
    panels[0].set_yticks(range(len(accents)), shortened(accents))
    figure.supxlabel("word error, %", fontsize=9)
    return figure
