"""The first paper's table and figures, which are about the i-vector systems."""

import re
from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from accent.report.figures import MARKERS, legend, panel_grid, shortened
from accent.report.findings import Findings, estimate
from accent.report.sheet import Sheet

PAPER_ROWS = {
    "/nca-1nn": "Neighbourhood components, nearest neighbour (row 6)",
    "/sda-svm": "Semi-supervised discriminants, support vectors (row 7)",
    "/lda-lda": "Linear discriminants (row 8)",
    "/rlda-lda": "Regularised discriminants (row 9)",
    "/sda-lda": "Semi-supervised discriminants (row 10)",
    "/lda+sda": "Linear and semi-supervised (row 11)",
    "/lda+sda+nca": "Those and neighbourhood components (row 12)",
    "": "All systems",
}
PARTS = {
    **{
        "lda": "linear discriminants",
        "rlda": "regularised discriminants",
        "sda": "semi-supervised discriminants",
    },
    **{"nca": "neighbourhood components", "svm": "support vectors", "1nn": "nearest neighbour"},
}
POINT = "point-"  # and its row, is the address that marks a point in a drawing
SINGLE = re.compile(r"ivector/(\d+)x(\d+)/([\w-]+)")


def votes(run: Findings) -> Sheet:
    """The first paper's Table 1."""
    found = {row["system"]: estimate(row) for row in run.table("accuracy")}
    protocols = {"picked on training": "ivector/vote", "picked on test": "ivector-test-selected"}
    if "ivector-loso" in found:
        protocols["one speaker left out"] = "ivector-loso-test-selected"
    if "ivector" in found:
        found["ivector/vote"] = found["ivector"]
    rows = [
        [label, *(found.get(name + group, "") for name in protocols.values())]
        for group, label in PAPER_ROWS.items()
    ]
    caption = (
        "Accuracy of majority votes, with their rows in the first paper's Table 1. Only the first column "
        "holds for new speakers: in the rest, test results pick the voters and SDA sees test vectors."
    )
    return Sheet(caption, ["voters", *protocols], [row for row in rows if row[1]])


def projections(points: Mapping[str, np.ndarray]) -> Figure | None:
    """The first two directions of each projection's (rows, directions) vectors. `accents` labels them."""
    if not (projected := {name: own for name, own in points.items() if own.ndim == 2}):
        return None
    figure, panels = panel_grid(len(projected), 2, 3.0)
    names, accent = np.unique(points["accents"], return_inverse=True)
    for axes, (title, vectors) in zip(panels, projected.items(), strict=True):
        dots, flat = [], vectors.shape[1] == 1  # two accents have one direction, so each gets a strip
        up = accent + np.random.default_rng(0).uniform(-0.25, 0.25, len(accent)) if flat else vectors[:, 1]
        for at in range(len(names)):
            own = np.flatnonzero(accent == at)
            dots.append(
                axes.scatter(
                    vectors[own, 0], up[own], 22, f"C{at}", marker=MARKERS[at // 10 % 10], alpha=0.8, lw=0
                )
            )
            dots[-1].set_urls([f"{POINT}{row}" for row in own])
        axes.set(xticks=[], yticks=[])
        axes.set_title(f"{PARTS[title.replace('-', '').lower()].capitalize()} ({title})", fontsize=9)
        if flat:
            axes.set_yticks(range(len(names)), shortened(names.tolist(), 16))
            axes.set(xlabel="the one direction that parts two accents", ylim=(-0.6, len(names) - 0.4))
    legend(figure, dots, shortened(names.tolist()))
    return figure


def grid(run: Findings) -> Figure | None:
    found = {
        m.groups(): float(r["accuracy"])
        for r in run.table("accuracy")
        if (m := SINGLE.fullmatch(r["system"]))
    }
    if not found:
        return None
    sizes, dims = (sorted({key[at] for key in found}, key=int) for at in (0, 1))
    pairings = list(dict.fromkeys(key[2] for key in found))
    figure, panels = panel_grid(len(pairings), 3, 2.3, shared=True)
    for axes, pairing in zip(panels, pairings, strict=True):
        bars = []
        for at, dim in enumerate(dims):
            places = np.arange(len(sizes)) + 0.8 * ((at + 0.5) / len(dims) - 0.5)
            colour = colormaps["viridis"](0.85 * at / max(len(dims) - 1, 1))
            bars.append(
                axes.bar(places, [found[s, dim, pairing] for s in sizes], 0.8 / len(dims), color=colour)
            )
        axes.set_xticks(range(len(sizes)), sizes)
        axes.set_title("{},\n{} ({})".format(*map(PARTS.get, pairing.split("-")[:2]), pairing), fontsize=8)
        axes.grid(axis="y", alpha=0.3)
    figure.supxlabel("Gaussians in the universal background model", fontsize=9)
    figure.supylabel("accuracy, %", fontsize=9)
    legend(figure, bars, dims, "dimension")
    return figure
