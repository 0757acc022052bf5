"""Configs, good and bad, and the page that documents them."""

import argparse
import re
import subprocess
import sys

import pytest
import yaml
from support import accent, run_workflow

from accent.cli import init
from accent.config import validate
from accent.config.file import corpus_config, read_config
from accent.config.reference import page
from accent.errors import AccentError
from accent.paths import WORKFLOW

DEMO = {"corpus": {"loader": "demo", "speakers": 6, "sentences": 1}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "corpus: m.tsv\nivector: {dim: [5]}",
            'c.yaml: ivector: unknown setting "dim". Did you mean "dims"?',
        ),
        ("corpus: m.tsv\nivector: {ubm_sizes: [100]}", "ivector.ubm_sizes: 100 is not a power of two"),
        (
            "corpus: m.tsv\nivector: {engine: fast}",
            "ivector.engine: Input should be 'kaldi' or 'batched', not 'fast'",
        ),
        ("seed: 1", "c.yaml: corpus: is missing"),
        ("corpus: m.tsv\nseed: 1\nseed: 2", 'c.yaml line 3: "seed" is set twice'),
        ("corpus:\n\tpath: m.tsv", "c.yaml line 2: .* Indent with spaces"),
        ("# nothing", "holds no settings"),
    ],
)
def test_a_bad_config_names_its_place(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(AccentError, match=message):
        validate(read_config(tmp_path / "c.yaml"), tmp_path / "c.yaml")


def test_a_section_whose_settings_are_all_commented_out_is_the_default(tmp_path):
    given = yaml.safe_load("corpus: m.tsv\nivector:\n  # dims: [5]\nparts:\n")
    assert validate(given, tmp_path / "c.yaml") == validate({"corpus": "m.tsv"}, tmp_path / "c.yaml")


def test_a_size_that_the_data_cannot_support_is_refused_with_the_counts(tmp_path):
    done = run_workflow(tmp_path, DEMO | {"ivector": {"ubm_sizes": [1024]}}, check=False)
    assert done.returncode and "Traceback" not in done.stderr and not (tmp_path / "work").exists()
    assert re.search(r"1024 Gaussians need 102,400 frames .* trains on [\d,]+ ", done.stderr)


def test_paths_start_at_the_file_that_names_the_corpus(tmp_path):
    (tmp_path / "base.yaml").write_text("corpus: m.tsv")
    (tmp_path / "tweak.yaml").write_text("seed: 1")
    assert corpus_config([tmp_path / "base.yaml", tmp_path / "tweak.yaml"]).name == "base.yaml"


@pytest.mark.parametrize("missing", [[], ["torch"]])
def test_init_turns_on_what_the_extra_adds_or_says_what_that_is(missing, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(init, "missing_libraries", lambda: missing)
    init.main(argparse.Namespace(config=(config := tmp_path / "config.yaml"), demo=False))
    settings = validate(read_config(config), config)
    assert (settings.systems, bool(settings.asr and settings.asr.neural)) == (
        (None, False) if missing else (["ivector", "encoder"], True)
    )
    assert ("asr.neural" in capsys.readouterr().out) == bool(missing)


def test_init_writes_a_config_that_holds_with_its_suggestions_and_overwrites_nothing(tmp_path):
    accent("init", cwd=tmp_path)
    config = tmp_path / "config.yaml"
    assert validate(read_config(config), config).corpus.path == tmp_path / "manifest.tsv"
    (tmp_path / "cloud.tsv").touch()
    suggested = re.sub(r"(?m)^# ( *\w+:( |$))", r"\1", config.read_text())
    assert validate(yaml.safe_load(suggested), config).asr
    config.write_text("mine")
    assert accent("init", cwd=tmp_path, check=False).returncode and config.read_text() == "mine"


@pytest.mark.parametrize(
    "example", sorted((WORKFLOW / "examples").glob("*.yaml")), ids=lambda path: path.name
)
def test_the_examples_are_valid(example):
    assert validate(read_config(example), example).corpus.path


def test_the_reference_is_the_config_models():
    assert (WORKFLOW / "docs/config.md").read_text() == page(), (
        "python -m accent.config.reference > docs/config.md"
    )


def test_help_imports_no_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "accent", "--help"], capture_output=True, text=True
    )
    assert "predict" in done.stdout and not re.search("numpy|pydantic|snakemake|yaml", done.stderr)


def test_a_config_that_snakemake_cannot_decode_is_refused_by_name(tmp_path):
    (tmp_path / "c.yaml").write_text("corpus: m.tsv", encoding="utf-16")
    with pytest.raises(AccentError, match="Save it as UTF-8"):
        read_config(tmp_path / "c.yaml")
