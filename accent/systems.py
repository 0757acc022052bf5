"""Which families of systems run."""

from accent.config import Settings
from accent.corpus.table import ALL, Table, training_rows
from accent.encoder.extra import require_extra
from accent.errors import AccentError

LEAST_TRANSCRIBED = 0.5  # the share of rows with text from which `aligned` runs unasked


def choose_systems(settings: Settings, rows: Table, folds: list[str]) -> list[str]:
    """The families that were asked for, or else those that need no extra install and that `rows` allow."""
    transcribed = rows["text"] != ""
    untranscribed = [fold for fold in (ALL, *folds) if not transcribed[training_rows(rows, fold)].any()]
    if settings.systems is None:
        share = min(transcribed[rows[role]].mean() for role in ("train", "test") if rows[role].any())
        with_text = ["aligned"] if share >= LEAST_TRANSCRIBED and not untranscribed else []
        return ["ivector", *(["phonotactic", *with_text] if settings.asr else [])]

    systems: list[str] = list(dict.fromkeys(settings.systems))
    for family in ("phonotactic", "aligned"):
        if family in systems and not settings.asr:
            raise AccentError(
                f"systems: {family} needs a baseline recogniser. Add transcribed native speech, as in "
                "asr: {baseline: {corpus: {path: native/manifest.tsv}}}, or leave it out."
            )
    if "aligned" in systems and untranscribed:
        place = "" if untranscribed[0] == ALL else f" of fold {untranscribed[0]}"
        raise AccentError(
            f"systems: aligned needs transcripts, and no training row{place} has one. Give the corpus a text "
            "column, or leave it out. A row that is cut into pieces (see chunk_seconds) loses its text."
        )
    if "encoder" in systems:
        require_extra()
    return systems
