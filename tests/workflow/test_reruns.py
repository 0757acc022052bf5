"""What reruns after each kind of change, and what does not."""

import os
import re
import shutil

import pytest
from experiment import IDENTIFY, edit_manifest, jobs, rules
from support import accent, run_workflow

from accent.paths import PACKAGE, WORKFLOW

FRONT_END = {"ivector_features", "grow_codebook", "train_ubm", "ubm_statistics", "train_extractor"}


def test_a_second_run_does_nothing_and_imports_no_slow_library(finished):
    listing = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    again = accent("run", finished / "config.yaml", "-d", finished, "--dry-run", env=listing)
    assert "Nothing to be done" in again.stdout + again.stderr
    imported = set(re.findall(r"(?m)\| +(\w+)$", again.stderr))
    assert "snakemake" in imported and not imported & {"pandas", "scipy", "sklearn", "matplotlib", "torch"}


def test_a_run_ends_with_its_figures_and_files(finished):
    summary = (finished / "stdout").read_text()
    assert all(word in summary for word in ("ivector", "phonotactic", "aligned", "B0", "best", "report.html"))
    assert len(summary.splitlines()) <= 60 and "jobid" not in summary
    assert len(re.findall(r"(?m)^\[ *\d+%.*\] Training the baseline recogniser$", summary)) == 1


def test_an_edited_transcript_reruns_recognition_and_no_front_end(finished):
    manifest = (finished / "manifest.tsv").read_text()
    (finished / "edited.txt").write_text(manifest.rstrip() + " again\n")
    config = finished / "edited.yaml"
    config.write_text((finished / "config.yaml").read_text().replace("manifest.tsv", "edited.txt"))
    planned = rules(accent("run", config, "-d", finished, "--dry-run"))
    assert "build_graph" in planned
    assert not planned & {*FRONT_END, "convert_audio", "fit_backends"}


@pytest.fixture
def extracted(corpus):
    run_workflow(corpus, IDENTIFY, "results/accuracy.tsv")
    return corpus


def test_each_change_reruns_what_depends_on_it(extracted):
    def planned(**changes):
        return run_workflow(extracted, IDENTIFY | changes, "results/accuracy.tsv", "--dry-run")

    wider = jobs(planned(ivector={"ubm_sizes": [16], "dims": [10, 12]}))
    assert sorted(job for job in wider if job[0] in FRONT_END) == [
        ("train_extractor", f"fold={fold}, size=16, dim=12") for fold in (0, 1)
    ]
    smaller = jobs(planned(ivector={"ubm_sizes": [8, 16], "dims": [10]}))
    assert {"size=8" in wildcards for rule, wildcards in smaller if rule in FRONT_END} == {True}
    longer = rules(planned(ivector={**IDENTIFY["ivector"], "passes": 3}))
    assert longer & FRONT_END == {"train_extractor"}

    edit_manifest(extracted, lambda rows: rows[::-1])
    assert not rules(planned()) & {*FRONT_END, "convert_audio", "fit_backends", "fuse"}

    edit_manifest(extracted, lambda rows: [rows[0] | {"accent": "scottish"}, *rows[1:]])
    relabelled = rules(planned())
    assert "fit_backends" in relabelled and not relabelled & FRONT_END
    together = rules(planned(ivector={**IDENTIFY["ivector"], "passes": 3}))
    assert together & FRONT_END == {"train_extractor"}

    # A replacement that is older than the results, as one from a backup is.
    shutil.copy(extracted / "american1.wav", extracted / "american0.wav")
    os.utime(extracted / "american0.wav", (0, 0))
    assert rules(planned()) >= {"convert_audio", *FRONT_END}


def test_new_code_reruns_the_steps_that_use_it(finished, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "accent")
    for name in ("Snakefile", "envs", "profiles", "rules", "local"):
        (tmp_path / name).symlink_to(WORKFLOW / name)

    def after(name, old, new):
        text = (path := tmp_path / "accent" / name).read_text()
        assert old in text
        path.write_text(text.replace(old, new))
        arguments = ["run", finished / "config.yaml", "-d", finished, "--dry-run"]
        return jobs(accent(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}))

    assert not after("corpus/audio.py", "the audio is silent", "there is no sound")
    planned = after("identification/phonotactic/model.py", "BATCH = 16", "BATCH = 8")
    assert {wildcards.split(",")[0] for rule, wildcards in planned if rule == "fit_family"} == {
        "plug_in=phonotactic"
    }
    assert {"fuse", "save_model"} <= dict(planned).keys() and not dict(planned).keys() & FRONT_END


def test_the_rule_files_may_be_included_in_any_order_and_a_mistyped_step_fails_at_once(finished, tmp_path):
    for name in ("envs", "profiles", "local"):
        (tmp_path / name).symlink_to(WORKFLOW / name)
    shutil.copytree(PACKAGE, tmp_path / "accent")
    shutil.copytree(WORKFLOW / "rules", tmp_path / "rules")
    text = (WORKFLOW / "Snakefile").read_text()
    start, end = text.index('include: "rules/'), text.index("hooks.finish_plan")
    files = [*re.findall('include: (".*")', text), "*plan.rule_files"]
    (tmp_path / "Snakefile").write_text(
        f"{text[:start]}for path in reversed([{', '.join(files)}]):\n    include: path\n{text[end:]}"
    )
    arguments = ["run", finished / "config.yaml", "-d", finished, "--dry-run"]
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    assert "Nothing to be done" in accent(*arguments, **options).stdout
    rule = tmp_path / "rules/ivector.smk"
    rule.write_text(rule.read_text().replace("ivector.codebook", "ivector.code_book"))
    done = accent(*arguments, check=False, **options)
    assert done.returncode and "There is no step ivector.code_book" in done.stdout + done.stderr


def test_another_kaldi_reruns_what_uses_it(finished, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/compute-vad").write_text("another build")
    arguments = ["run", finished / "config.yaml", "-d", finished, "--dry-run"]
    planned = rules(accent(*arguments, env=os.environ | {"KALDI_ROOT": str(tmp_path)}))
    assert {"ivector_features", "train_baseline"} <= planned and "convert_audio" not in planned
