"""The chart of each accent's vowels."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from accent.report.figures import panel_grid, shortened
from accent.report.findings import Findings
from accent.report.phonetics.formants import is_plain_vowel

CHARTED_VOWELS, CHARTED_ACCENTS = 12, 24


def vowels(run: Findings) -> Figure | None:
    if (rows := pd.DataFrame([row for row in run.table("vowels") if is_plain_vowel(row["phone"])])).empty:
        return None
    rows = rows.astype(dict.fromkeys(("f1", "f2", "tokens"), float))
    commonest = [
        rows.groupby(by)["tokens"].sum().nlargest(most).index
        for by, most in (("phone", CHARTED_VOWELS), ("accent", CHARTED_ACCENTS))
    ]
    rows = rows[rows["phone"].isin(commonest[0]) & rows["accent"].isin(commonest[1])]
    usual, accents = rows.groupby("phone")[["f2", "f1"]].mean(), rows.groupby("accent")
    figure, panels = panel_grid(len(accents), 3, 2.5, shared=True)
    for axes, title, (_, own) in zip(panels, shortened(list(map(str, accents.groups))), accents, strict=True):
        for phone, f1, f2 in own[["phone", "f1", "f2"]].to_numpy():
            axes.plot(
                *np.transpose([usual.loc[phone], (f2, f1)]),
                color="grey",
                lw=0.7,
                marker=".",
                ms=3,
                markevery=[0],
            )
            axes.text(f2, f1, phone, color="C0", size=12, ha="center", va="center")
        axes.set(
            xlim=(rows["f2"].max() + 0.3, rows["f2"].min() - 0.3),
            ylim=(rows["f1"].max() + 0.3, rows["f1"].min() - 0.3),
        )
        axes.set_title(title, fontsize=9)
    figure.supxlabel("second formant, z-score (front to back)", fontsize=9)
    figure.supylabel("first formant, z-score (open to close)", fontsize=9)
    return figure
