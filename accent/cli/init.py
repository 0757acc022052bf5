"""`accent init`: write a commented config."""

import argparse

from accent.errors import AccentError
from accent.paths import PACKAGE, WORKFLOW


def main(options: argparse.Namespace) -> None:
    template = WORKFLOW / "config.yaml" if options.demo else PACKAGE / "config/template.yaml"
    try:
        with options.config.open("xb") as file:
            file.write(template.read_bytes())
    except FileExistsError:
        raise AccentError(f"{options.config} exists already. Name another file.") from None
    first = "Run" if options.demo else "Name your corpus in it, then run"
    print(f"Wrote {options.config}. {first}: accent run {options.config}")
