"""What reruns after each kind of change, and what does not."""

import os
import shutil

import pytest
from experiment import IDENTIFY, edit_manifest, jobs, rules
from support import accent, run_workflow

from accent.paths import PACKAGE, WORKFLOW

FRONT_END = {"ivector_features", "grow_codebook", "train_ubm", "ubm_statistics", "train_extractor"}


def test_a_second_run_does_nothing(finished):
    again = accent("run", finished / "config.yaml", "-d", finished, "--dry-run")
    assert "Nothing to be done" in again.stdout + again.stderr


def test_a_run_ends_with_its_figures_and_files(finished):
    summary = (finished / "stdout").read_text()
    assert all(word in summary for word in ("ivector", "phonotactic", "aligned", "B0", "best", "report.html"))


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
    with (tmp_path / "accent/identification/backends/genetic.py").open("a") as file:
        file.write("UPGRADED = True\n")
    arguments = ["run", finished / "config.yaml", "-d", finished, "--dry-run"]
    planned = rules(accent(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}))
    assert {"vote", "fuse", "save_model"} <= planned and not planned & FRONT_END
