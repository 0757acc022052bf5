"""The report: one page that needs no other file, with its figures as PDF and its tables as LaTeX."""

import base64
import io
import warnings
from collections.abc import Mapping
from pathlib import Path

import jinja2
import matplotlib
import numpy as np
import pandas as pd
import yaml
from matplotlib.figure import Figure

from accent.report import figures, tables, word_error, word_error_tables
from accent.report.findings import Findings
from accent.report.word_error_figure import wer_by_accent
from accent.tsv import read_tsv

TEMPLATE = Path(__file__).with_suffix(".html")


def stage_times(folder: Path) -> tables.Sheet:
    """From Snakemake's benchmark files, which are in a folder for each rule."""
    jobs = [read_tsv(path)[0] | {"rule": path.relative_to(folder).parts[0]} for path in folder.rglob("*.tsv")]
    seconds = pd.DataFrame(jobs, columns=["rule", "s"]).astype({"s": float}).groupby("rule")["s"]
    totals = seconds.agg(["size", "sum"]).sort_values("sum", ascending=False)
    rows = [[rule, str(count), f"{total:,.1f}"] for rule, count, total in totals.itertuples()]
    return tables.Sheet(
        "The last run of each long job in this folder, added up by rule.", ["rule", "jobs", "seconds"], rows
    )


def _publish(figure: Figure, pdf: Path, synthetic: bool) -> str:
    """Write the PDF, and give the address that holds the figure as SVG."""
    if synthetic:
        figure.suptitle("synthetic speech", color="grey", fontsize=8, x=0, ha="left")
    figure.savefig(pdf, metadata={"CreationDate": None})
    figure.set_layout_engine("none")
    figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def write(
    run: Findings,
    projected: Mapping[str, np.ndarray],
    accents: np.ndarray,
    times: Path | None,
    page: Path,
    pdfs: Path,
    latex: Path,
) -> None:
    """`projected` has each projection's test vectors, and `accents` their labels."""
    synthetic = run.about.get("synthetic", False)
    pdfs.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(figures.STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawn = {"projections": figures.projections(projected, accents)}
        drawn |= {draw.__name__: draw(run) for draw in [*figures.FIGURES, wer_by_accent]}
        images = {
            name: _publish(each, pdfs / f"{name}.pdf", synthetic) for name, each in drawn.items() if each
        }
    latex.mkdir(parents=True, exist_ok=True)
    makers = [*tables.TABLES, *word_error_tables.TABLES]
    sheets = {make.__name__: sheet for make in makers if (sheet := make(run)).rows}
    for name, sheet in sheets.items():
        text = sheet.latex("The speech is synthetic." if synthetic else "")
        (latex / f"{name}.tex").write_text(text, encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    html = environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        run=run,
        images=images,
        sheets=sheets | ({"times": stage_times(times)} if times else {}),
        answers=word_error.answers(run),
        notes=word_error.notes(run),
        utterances=list(word_error_tables.worst_utterances(run)),
        config=yaml.safe_dump(run.about.get("config", {}), allow_unicode=True, default_flow_style=None),
    )
    page.write_text(html, encoding="utf-8")
