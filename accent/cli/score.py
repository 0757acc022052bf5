"""`accent score`: any recogniser's word error by accent, from its output alone."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accent.cli import CORPUS_OPTIONS, given_options
from accent.config import Settings, validate
from accent.config.scoring import ScoringSettings
from accent.corpus.notes import reading
from accent.errors import AccentError
from accent.report import page, summary
from accent.report.about import write_about
from accent.report.findings import Findings
from accent.scoring import FILES as SCORING_FILES
from accent.scoring import results
from accent.scoring.reading import read_hypotheses
from accent.scoring.references import load_references
from accent.tsv import write_tsv
from accent.workflow.ownership import ResultsFolder

TABLES = (*SCORING_FILES, "rejected.tsv", "about.json")
REPORT = ("report.html", "figures", "tables")
FILES = (*TABLES, *REPORT)  # all that `write` makes


def name_systems(arguments: Sequence[str]) -> dict[str, Path]:
    """Systems with no name are called after their files, or their folders if the files are called alike."""
    given = [("", it) if Path(it).exists() or "=" not in it else it.split("=", 1) for it in arguments]
    paths = [Path(path).expanduser().absolute() for _, path in given]
    stems = [path.resolve().name if path.is_dir() else path.stem for path in paths]
    names = [
        name or (stem if stems.count(stem) == 1 else path.parent.name)
        for (name, _), path, stem in zip(given, paths, stems, strict=True)
    ]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise AccentError(f'Two systems would be called "{repeated[0]}". Name each, as in NAME=FILE.')
    results.check_names(names)
    return dict(zip(names, paths, strict=True))


def write(folder: Path, settings: Settings, paths: dict[str, Path]) -> None:
    """Make `FILES` in `folder`, and nothing elsewhere."""
    scoring = settings.scoring
    with reading() as read:
        references, left_out = load_references(settings.corpus, scoring.by)
        systems = [read_hypotheses(name, path, references) for name, path in paths.items()]
    results.write_results(folder, references, systems, scoring, settings.seed)
    write_tsv(folder / "rejected.tsv", ["id", "path", "reason"], left_out)
    config = settings.model_dump(mode="json", exclude_unset=True) | {
        "hypotheses": {name: str(path) for name, path in paths.items()}
    }
    synthetic = settings.corpus.loader == "demo"
    write_about(folder / "about.json", synthetic, {"numpy": np.__version__}, config, read.notes)
    run = Findings(folder / name for name in TABLES)
    page.write(run, folder, {}, {}, None)


def main(given: argparse.Namespace) -> None:
    corpus = {"path": given.corpus, **given_options(given, CORPUS_OPTIONS)}
    config = {
        "corpus": corpus,
        "seed": given.seed,
        "scoring": given_options(given, ScoringSettings.model_fields),
    }
    settings, paths = validate(config, Path.cwd() / "accent score"), name_systems(given.hypotheses)
    place = ResultsFolder(given.directory)
    if place.made() - set(FILES):
        raise AccentError(
            f"{place.folder.absolute()} holds an experiment's results. Name another --directory, or score "
            "these files within the experiment by `asr.hypotheses`."
        )
    place.refuse_others(FILES)
    with place.publishing("score") as staging:
        write(staging, settings, paths)
        place.begin(None)
    summary.show(place.folder, [place.folder / name for name in FILES])
