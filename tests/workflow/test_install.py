"""The wheel, the workflow as a module, and a Kaldi of the user's own."""

import os
import subprocess
import sys

import yaml
from experiment import IDENTIFY, rules
from support import accent, run_workflow

from accent.kaldi.install import binary, root
from accent.paths import WORKFLOW


def test_the_wheel_runs_outside_the_checkout(corpus):
    site = corpus / "site"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, WORKFLOW], check=True)
    options = {"cwd": corpus, "env": os.environ | {"PYTHONPATH": str(site)}}
    accent("init", "demo.yaml", "--demo", **options)
    demo = accent("run", "demo.yaml", "--dry-run", **options)
    assert "save_model" in rules(demo) and "site/accent/share" in demo.stdout + demo.stderr
    accent("init", **options)
    accent("run", "config.yaml", "check", **options)
    assert (corpus / "results/rejected.tsv").read_text() == "id\tpath\treason\n"


def test_the_workflow_loads_as_a_module(corpus):
    (corpus / "config.yaml").write_text(yaml.safe_dump({"accents": IDENTIFY, "mine": 1}))
    (corpus / "Snakefile").write_text(
        """
from accent.paths import SNAKEFILE

configfile: "config.yaml"

module accents:
    snakefile: SNAKEFILE
    config: config["accents"]

use rule * from accents as accents_*

rule mine:
    input: "work/ivector/0/16/10/ivectors.ark"
    output: "copy.ark"
    shell: "cp {input} {output}"
"""
    )
    subprocess.run([sys.executable, "-m", "snakemake", "mine", "--cores", "2"], cwd=corpus, check=True)
    assert (corpus / "copy.ark").stat().st_size > 24 * 10 * 4


def test_a_users_kaldi_is_used_as_it_is_and_a_missing_program_is_named(corpus, monkeypatch):
    programs = corpus / "kaldi/src/featbin"
    programs.mkdir(parents=True)
    for name in ("compute-mfcc-feats", "compute-vad", "add-deltas-sdc"):
        (programs / name).symlink_to(binary(name))
    assert root() != corpus / "kaldi"
    monkeypatch.setenv("XDG_CACHE_HOME", str(corpus / "cache"))
    done = run_workflow(corpus, IDENTIFY | {"kaldi_root": "kaldi"}, "ivectors", check=False)
    assert "gmm-global-acc-stats is not in" in done.stderr and "Traceback" not in done.stderr
    assert (corpus / "work/data/corpus/000/sdc.ark").exists() and not (corpus / "cache/accent").exists()
