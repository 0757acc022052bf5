"""The report: one page that needs no other file, with its figures as PDF and its tables as LaTeX."""

import base64
import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jinja2
import matplotlib
import numpy as np
import yaml
from markupsafe import Markup
from matplotlib.figure import Figure

from accent.report import figures, ivectors, statements, tables, word_error, word_error_tables
from accent.report.findings import Findings
from accent.report.latex import latex
from accent.report.phonetics.examples import shown_findings
from accent.report.sheet import Sheet
from accent.report.vowel_chart import vowels
from accent.report.word_error_figure import wer_by_accent

TEMPLATES = Path(__file__).with_name("template")
SVG, XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
SHOWN_SPEAKERS = 1000


def stage_times(seconds: Mapping[str, Sequence[float]]) -> Sheet:
    """From the seconds of each rule's jobs."""
    slowest = sorted(seconds.items(), key=lambda pair: -sum(pair[1]))
    rows = [[rule, str(len(jobs)), f"{sum(jobs):,.1f}"] for rule, jobs in slowest]
    return Sheet(
        "The last run of each job in this folder, added up by rule.", ["rule", "jobs", "seconds"], rows
    )


def _publish(figure: Figure, pdf: Path, synthetic: bool) -> bytes:
    """Write the PDF, and give the figure as SVG."""
    if synthetic:
        figure.suptitle("synthetic speech", color="grey", fontsize=8, x=0, ha="left")
    figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    figure.set_layout_engine("none")
    for points in (it for axes in figure.axes for it in axes.collections):
        points.set_urls([None])
    figure.savefig(pdf, metadata={"CreationDate": None})
    return svg.getvalue()


def _with_names(svg: bytes, names: Sequence[str]) -> Markup:
    """A drawing for the page itself, in which each point has its name."""
    for prefix, space in (("", SVG), ("xlink", XLINK)):
        ElementTree.register_namespace(prefix, space)
    drawing = ElementTree.fromstring(svg)
    for point in list(drawing.iter(f"{{{SVG}}}a")):
        row = int(point.attrib[f"{{{XLINK}}}href"].removeprefix(ivectors.POINT))
        point.tag, point.attrib = f"{{{SVG}}}g", {"class": "point"}
        ElementTree.SubElement(point, f"{{{SVG}}}title").text = names[row]
    for part in drawing.findall(f"{{{SVG}}}metadata"):
        drawing.remove(part)
    return Markup(ElementTree.tostring(drawing, "unicode"))


def write(
    run: Findings,
    folder: Path,
    points: Mapping[str, np.ndarray],
    sounds: Mapping[str, Any],
    times: Mapping[str, Sequence[float]] | None,
) -> None:
    """Make `report.html`, `figures` and `tables`. `points` has vectors, `accents` and `speakers`."""
    synthetic = run.about.get("synthetic", False)
    for name in ("figures", "tables"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(figures.STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawn = {"projections": ivectors.projections(points)}
        drawn |= {
            draw.__name__: draw(run) for draw in [ivectors.grid, *figures.FIGURES, wer_by_accent, vowels]
        }
        svgs = {
            name: _publish(each, folder / f"figures/{name}.pdf", synthetic)
            for name, each in drawn.items()
            if each
        }
    names = list(map("{} ({})".format, points.get("speakers", ()), points.get("accents", ()), strict=True))
    makers = [*tables.TABLES, ivectors.votes, *word_error_tables.TABLES]
    sheets = {make.__name__: sheet for make in makers if (sheet := make(run)).rows}
    for name, sheet in sheets.items():
        (folder / f"tables/{name}.tex").write_text(
            latex(sheet, name, "The speech is synthetic." * synthetic), encoding="utf-8"
        )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    html = environment.get_template("page.html").render(
        run=run,
        say=statements,
        images={
            name: "data:image/svg+xml;base64," + base64.b64encode(svg).decode() for name, svg in svgs.items()
        },
        scatter=names and _with_names(svgs["projections"], names),
        sheets=sheets | ({"times": stage_times(times)} if times else {}),
        findings=shown_findings(run),
        speakers=run.table("speakers"),
        most_speakers=SHOWN_SPEAKERS,
        sounds=sounds,
        answers=word_error.answers(run),
        notes=word_error.notes(run),
        utterances=list(word_error_tables.worst_utterances(run)),
        config=yaml.safe_dump(run.about.get("config", {}), allow_unicode=True, default_flow_style=None),
    )
    (folder / "report.html").write_text(html, encoding="utf-8")
