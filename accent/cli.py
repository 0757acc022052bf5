"""The `accent` command. Commands import what they need, so that `--help` answers at once."""

import argparse
import os
import sys
from pathlib import Path

from accent import __version__
from accent.errors import AccentError
from accent.paths import WORKFLOW


def run(options: argparse.Namespace) -> None:
    if not options.config.is_file():
        raise AccentError(f"There is no config file {options.config}. Write one with: accent init")
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    command += ["--configfile", str(options.config.resolve()), "--directory", str(options.directory)]
    command += ["--workflow-profile", str(WORKFLOW / "profiles/default"), "--cores", options.cores]
    os.execv(sys.executable, command + options.snakemake)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="accent", description="Identify accents and recognise accented speech."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("run", help="run an experiment", allow_abbrev=False)
    command.add_argument("config", type=Path, metavar="CONFIG")
    command.add_argument("--directory", "-d", type=Path, default=Path(), help="where the results go")
    command.add_argument("--cores", "-c", default="all")
    command.set_defaults(command=run)
    return top


def main() -> None:
    top = parser()
    options, rest = top.parse_known_args()
    if rest and options.command is not run:
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    options.snakemake = rest
    try:
        options.command(options)
    except AccentError as error:
        sys.exit(str(error))
