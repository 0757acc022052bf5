"""The families that there are, and which of them run."""

from accent.acoustic.extra import require_extra
from accent.config import Settings
from accent.corpus.table import ALL, Table, training_rows
from accent.errors import AccentError
from accent.identification.family import Family
from accent.plugins import registered

FAMILIES = {
    name: f"accent.identification.{name}:FAMILY"
    for name in ("ivector", "phonotactic", "aligned", "encoder", "vectors")
}
LEAST_TRANSCRIBED = 0.5  # the share of rows with text from which a family that needs text runs unasked


def family(name: str) -> Family:
    return registered("accent.families", FAMILIES, name)


def choose_families(settings: Settings, rows: Table, folds: list[str]) -> dict[str, Family]:
    """Those that were asked for, or else those of ours that need no extra install and that `rows` allow."""
    asked, baseline = settings.systems, settings.asr and settings.asr.baseline
    brought = [name for name in FAMILIES if getattr(settings, family(name).supplied_by or "", None)]
    transcribed = rows["text"] != ""
    untranscribed = [fold for fold in (ALL, *folds) if not transcribed[training_rows(rows, fold)].any()]
    share = min(transcribed[rows[role]].mean() for role in ("train", "test") if rows[role].any())
    chosen = {}
    for name in [*(asked or FAMILIES), *brought]:
        record, obstacle = family(name), ""
        if record.needs_baseline and not baseline:
            obstacle = (
                "a baseline recogniser. Add transcribed native speech, as in "
                "asr: {baseline: {corpus: {path: native/manifest.tsv}}}, or leave it out."
            )
        elif record.supplied_by and name not in brought:
            obstacle = f"your own files. Name them in `{record.supplied_by}`, or leave it out."
        elif record.needs_text and untranscribed:
            place = "" if untranscribed[0] == ALL else f" of fold {untranscribed[0]}"
            obstacle = (
                f"transcripts, and no training row{place} has one. Give the corpus a text column, or leave "
                "it out. A row that is cut into pieces (see chunk_seconds) loses its text."
            )
        if asked and obstacle:
            raise AccentError(f"systems: {name} needs {obstacle}")
        if asked and record.needs_extra:
            require_extra(f"The {name} system")
        if asked or not (obstacle or record.needs_extra or (record.needs_text and share < LEAST_TRANSCRIBED)):
            chosen[name] = record
    return chosen
