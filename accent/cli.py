"""The `accent` command. Commands import what they need, so that `--help` answers at once."""

import argparse
import os
import re
import signal
import sys
from pathlib import Path

from accent import __version__
from accent.errors import AccentError
from accent.paths import PACKAGE, SNAKEFILE, WORKFLOW


def init(options: argparse.Namespace) -> None:
    template = WORKFLOW / "config.yaml" if options.demo else PACKAGE / "config/template.yaml"
    try:
        with options.config.open("xb") as file:
            file.write(template.read_bytes())
    except FileExistsError:
        raise AccentError(f"{options.config} exists already. Name another file.") from None
    first = "Run" if options.demo else "Name your corpus in it, then run"
    print(f"Wrote {options.config}. {first}: accent run {options.config}")


def check(options: argparse.Namespace) -> None:
    from accent.corpus import commands

    given = {name: getattr(options, name) for name in ("loader", "pattern", "metadata")}
    commands.check(options.corpus, {name: value for name, value in given.items() if value})


def download(options: argparse.Namespace) -> bool:
    from accent.corpus import commands

    dry_run = any(re.fullmatch(r"--dry-?run|-[pqkfF]*n\w*", word) for word in options.snakemake)
    return commands.download(options.config, dry_run)


def run(options: argparse.Namespace) -> None:
    from accent.config_file import read_config

    config = read_config(options.config)  # Snakemake would not say where a syntax error is
    if "'download':" in repr(config) and not download(options):
        return
    profile = WORKFLOW / "profiles" / ("slurm" if options.slurm else "default")
    command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE]
    command += ["--configfile", str(options.config.resolve()), "--directory", str(options.directory)]
    command += ["--workflow-profile", str(profile)]
    if options.cores or not options.slurm:
        command += ["--cores", options.cores or "all"]
    os.execv(sys.executable, command + options.snakemake)


def answer(options: argparse.Namespace) -> None:
    from accent.kaldi.process import ONE_THREAD

    os.environ.update(ONE_THREAD)
    from accent.model import Model
    from accent.model.printing import print_answers
    from accent.model.recordings import find, read_transcripts

    paths = find(options.audio)
    texts = read_transcripts(options.transcripts, paths) if options.transcripts else {}
    model = Model(options.model, options.cores)
    if model.contents.synthetic:
        print(
            "This model was trained on synthetic speech, and says nothing of real speakers.", file=sys.stderr
        )
    answers = model.answers(
        paths, dict.fromkeys(paths, options.text) if options.text else texts, options.transcribe
    )
    if print_answers(answers, model.accents, options.transcribe, options.json):
        sys.exit(1)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="accent", description="Identify accents and recognise accented speech."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("init", help="write a commented config")
    command.add_argument("config", type=Path, nargs="?", default=Path("config.yaml"), metavar="CONFIG")
    command.add_argument("--demo", action="store_true", help="the demo's config, which runs as it is")
    command.set_defaults(command=init)

    command = commands.add_parser("check", help="read a corpus, and print its summary and every problem")
    command.add_argument("corpus", type=Path, metavar="CORPUS", help="a manifest, a folder, or a config")
    command.add_argument("--loader", metavar="NAME", help="default: manifest")
    command.add_argument("--pattern", help="for folders, such as '{accent}/{speaker}/*.wav'")
    command.add_argument("--metadata", metavar="TABLE", help="speakers' accents and genders")
    command.set_defaults(command=check)

    command = commands.add_parser("download", help="fetch a config's corpora, as `run` does first")
    command.add_argument("config", type=Path, metavar="CONFIG")
    command.set_defaults(command=download)

    command = commands.add_parser(
        "run",
        help="run an experiment",
        usage="%(prog)s CONFIG [options] [TARGET] [more Snakemake arguments]",
        epilog="Targets: check, ivectors, identify, recognise, model, and all (the default).",
        allow_abbrev=False,
    )
    command.add_argument("config", type=Path, metavar="CONFIG")
    command.add_argument(
        "--directory", "-d", type=Path, default=Path(), help="where work, logs and results go"
    )
    command.add_argument("--cores", "-c", metavar="N", help="default: all")
    command.add_argument("--slurm", action="store_true", help="submit the jobs to SLURM")
    command.set_defaults(command=run)

    for name, purpose in (
        ("predict", "print recordings' accents"),
        ("transcribe", "print recordings' words"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.add_argument("model", type=Path, metavar="MODEL", help="a run's results/model")
        command.add_argument("audio", type=Path, nargs="+", metavar="AUDIO", help="files or folders")
        command.add_argument("--json", action="store_true", help="JSON in place of TSV")
        command.add_argument("--cores", "-c", type=int, metavar="N", help="default: all")
        command.set_defaults(command=answer, transcribe=name == "transcribe", text=None, transcripts=None)
        if name == "predict":
            given = command.add_mutually_exclusive_group()
            given.add_argument("--text", help="what every recording says")
            given.add_argument("--transcripts", type=Path, metavar="TABLE", help="columns path and text")
    return top


def main() -> None:
    top = parser()
    options, rest = top.parse_known_args()
    if rest and options.command is not run:
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    options.snakemake = rest
    try:
        options.command(options)
    except BrokenPipeError:  # as after `| head`
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (AccentError, OSError) as error:
        sys.exit(str(error))
