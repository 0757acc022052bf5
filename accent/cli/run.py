"""`accent run`: hand a config to Snakemake."""

import argparse
import re
import runpy
import sys

from accent.config.file import read_config
from accent.paths import SNAKEFILE, WORKFLOW


def main(options: argparse.Namespace) -> None:
    config = read_config(options.config)  # Snakemake would not say where a syntax error is
    if "'download':" in repr(config):
        from accent.cli.download import download

        dry_run = any(re.fullmatch(r"--dry-?run|-[pqkfF]*n\w*", word) for word in options.snakemake)
        if not download(options.config, dry_run):
            return
    profile = WORKFLOW / "profiles" / ("slurm" if options.slurm else "default")
    command = ["snakemake", "--snakefile", str(SNAKEFILE)]
    command += ["--configfile", str(options.config.resolve()), "--directory", str(options.directory)]
    command += ["--workflow-profile", str(profile)]
    if options.cores or not options.slurm:
        command += ["--cores", options.cores or "all"]
    sys.argv = command + options.snakemake
    runpy.run_module("snakemake", run_name="__main__")
