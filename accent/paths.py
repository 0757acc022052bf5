"""Where the workflow's own files are, in a checkout or an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
WORKFLOW = PACKAGE / "share" if (PACKAGE / "share").is_dir() else PACKAGE.parent
SNAKEFILE = str(WORKFLOW / "Snakefile")
