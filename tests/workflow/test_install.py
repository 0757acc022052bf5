"""The wheel, the workflow as a module, and a Kaldi of the user's own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from experiment import IDENTIFY, rules
from support import accent, run_workflow

from accent.errors import AccentError
from accent.kaldi.install import binary, root
from accent.kaldi.process import run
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
    assert (corpus / "work/data/corpus/000/sdc.ark").exists() and not list(corpus.glob("cache/accent/kaldi*"))
    assert (
        done.stderr.count("is not in") == 1
        and "logs/train_ubm/" in done.stderr
        and "Error in rule" not in done.stderr
    )
    assert len(list(corpus.glob("cache/accent/silero-*.onnx"))) == 1


@pytest.mark.parametrize("damage", [Path.unlink, lambda program: program.write_bytes(b"\x7fELF")])
def test_a_damaged_installation_is_named_and_deleting_it_mends_it(tmp_path, monkeypatch, damage):
    whole = root()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def copy_one_program(prefix):
        (prefix / "bin").mkdir(parents=True)
        (prefix / "lib").symlink_to(whole / "lib")
        shutil.copy(whole / "bin/fstcompile", prefix / "bin")

    def compiled():
        binary.cache_clear()
        try:
            return run(["fstcompile"], feed=b"0\n").stdout
        finally:
            binary.cache_clear()

    monkeypatch.setattr("accent.kaldi.install._install", copy_one_program)  # and not 300 MB from the network
    damage(root() / "bin/fstcompile")
    with pytest.raises(AccentError, match="Delete the folder") as error:
        compiled()
    shutil.rmtree(re.search("Delete the folder (.*) and repeat", str(error.value))[1])
    assert compiled()


def test_kaldi_runs_where_a_users_pipes_may_grow_no_more(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("accent.kaldi.process.fcntl.fcntl", refuse)
    assert run(["fstcompile"], ["fstprint"], feed=b"0 1 2 3\n1\n").stdout.split() == b"0 1 2 3 1".split()
