"""The `accent` command. Each subcommand is a module that is imported when it runs, so that
`--help` answers at once."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from accent import __version__
from accent.errors import AccentError
from accent.memory import collect_seldom

CORPUS_OPTIONS = ("loader", "pattern", "metadata", "label")


def _add_corpus_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--loader", metavar="NAME", help="default: manifest")
    command.add_argument("--pattern", help="for folders, such as '{accent}/{speaker}/*.wav'")
    command.add_argument("--metadata", metavar="TABLE", help="speakers' accents and genders")
    command.add_argument("--label", metavar="COLUMN", help="to take in place of the accent")


def _add_model_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("model", type=Path, metavar="MODEL", help="a run's results/model")
    command.add_argument("audio", type=Path, nargs="+", metavar="AUDIO", help="files or folders")
    command.add_argument("--cores", "-c", type=int, metavar="N", help="default: all")


def given_options(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name))}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="accent", description="Identify accents and recognise accented speech."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("init", help="write a commented config")
    command.add_argument("config", type=Path, nargs="?", default=Path("config.yaml"), metavar="CONFIG")
    command.add_argument("--demo", action="store_true", help="the demo's config, which runs as it is")
    command.set_defaults(command="init")

    command = commands.add_parser("check", help="read a corpus, and print its summary and every problem")
    command.add_argument("corpus", type=Path, metavar="CORPUS", help="a manifest, a folder, or a config")
    _add_corpus_options(command)
    command.set_defaults(command="check")

    command = commands.add_parser("score", help="score any recogniser's output by accent")
    command.add_argument("corpus", type=Path, metavar="MANIFEST", help="the references, speakers and accents")
    command.add_argument(
        "hypotheses", nargs="+", metavar="[NAME=]HYPOTHESES", help="a file or folder a system"
    )
    command.add_argument("--directory", "-d", type=Path, default=Path(), help="where results go")
    command.add_argument("--by", action="append", metavar="COLUMN", help="a further breakdown; repeatable")
    command.add_argument("--reference-accent", metavar="ACCENT", help="default: each against all the others")
    command.add_argument("--language", metavar="CODE", help="default: en if the references look English")
    command.add_argument(
        "--normaliser", choices=["standard", "plain"], help="plain: spellings count as errors"
    )
    command.add_argument("--seed", type=int, default=0, metavar="N")
    _add_corpus_options(command)
    command.set_defaults(command="score")

    command = commands.add_parser("download", help="fetch a config's corpora, as `run` does first")
    command.add_argument("config", type=Path, metavar="CONFIG")
    command.set_defaults(command="download")

    command = commands.add_parser(
        "run",
        help="run an experiment",
        usage="%(prog)s CONFIG [options] [TARGET] [more Snakemake arguments]",
        epilog="Targets: check, ivectors, identify, recognise, model, and all (the default). "
        "--verbose shows Snakemake's own output, and -n what would run and why.",
        allow_abbrev=False,
    )
    command.add_argument("config", type=Path, metavar="CONFIG")
    command.add_argument(
        "--directory", "-d", type=Path, default=Path(), help="where work, logs and results go"
    )
    command.add_argument("--cores", "-c", metavar="N", help="default: all")
    command.add_argument("--slurm", action="store_true", help="submit the jobs to SLURM")
    command.set_defaults(command="run")

    command = commands.add_parser("compare", help="print how two runs' settings and results differ")
    command.add_argument("runs", type=Path, nargs=2, metavar="DIR", help="a run's folder, or its results")
    command.set_defaults(command="compare")

    command = commands.add_parser("embed", help="write recordings' i-vectors and embeddings")
    _add_model_arguments(command)
    command.add_argument("--output", "-o", type=Path, required=True, metavar="FILE.npz")
    command.add_argument("--ids", type=Path, metavar="TABLE", help="columns path, and id or speaker")
    command.add_argument("--kaldi", type=Path, metavar="DIR", help="also write archives and utt2spk there")
    command.set_defaults(command="embed")

    for name, purpose in (
        ("predict", "print recordings' accents"),
        ("transcribe", "print recordings' words"),
    ):
        command = commands.add_parser(name, help=purpose)
        _add_model_arguments(command)
        command.add_argument("--json", action="store_true", help="JSON in place of TSV")
        command.set_defaults(command="predict", transcribe=name == "transcribe")
        command.set_defaults(text=None, transcripts=None, recogniser=None, srt=None, pool=False)
        if name == "predict":
            command.add_argument("--pool", action="store_true", help="one answer for one speaker's files")
            given = command.add_mutually_exclusive_group()
            given.add_argument("--text", help="what every recording says")
            given.add_argument("--transcripts", type=Path, metavar="TABLE", help="columns path and text")
        else:
            command.add_argument("--recogniser", metavar="NAME", help="kaldi or neural; default: the better")
            command.add_argument("--srt", type=Path, metavar="DIR", help="also write subtitles there")
    return top


def main() -> None:
    top = parser()
    options, rest = top.parse_known_args()
    if rest and options.command != "run":
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    options.snakemake = rest
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name may not be UTF-8
    try:
        importlib.import_module(f"accent.cli.{options.command}").main(options)
    except BrokenPipeError:  # as after `| head`
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (AccentError, OSError) as error:
        sys.exit(str(error))
