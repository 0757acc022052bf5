"""`accent init`: write a commented config."""

import argparse

from accent.acoustic.extra import missing_libraries
from accent.errors import AccentError
from accent.paths import PACKAGE, WORKFLOW

NEEDS_EXTRA = b"#+ "  # opens the lines of the template that hold only where the extra is installed


def main(options: argparse.Namespace) -> None:
    template = WORKFLOW / "config.yaml" if options.demo else PACKAGE / "config/template.yaml"
    extra = not missing_libraries()
    try:
        with options.config.open("xb") as file:
            file.write(template.read_bytes().replace(NEEDS_EXTRA, b"" if extra else b"# "))
    except FileExistsError:
        raise AccentError(f"{options.config} exists already. Name another file.") from None
    first = "Run" if options.demo else "Name your corpus in it, then run"
    print(f"Wrote {options.config}. {first}: accent run {options.config}")
    if not (extra or options.demo):
        print(
            'With pip install ".[encoder]" you could add the family `encoder`, the most accurate without '
            "transcripts, and `asr.neural`, whose Whisper transcribes any speech. See the comments."
        )
