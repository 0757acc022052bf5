"""A cluster's job takes the plan that its run has saved."""

from accent.config import validate
from accent.corpus import probing
from accent.workflow.plan import LABELS, Plan


def shape(plan):
    columns = [plan.columns(name, *LABELS, "text") for name in plan.datasets]
    return plan.listing, plan.notes, plan.table_mb, plan.folds, plan.accents, plan.heard("wav.ark"), columns


def test_a_job_gets_its_runs_plan_without_reading_the_corpus(people, manifest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{name.replace("speaker", "Speaker ID"): it for name, it in row.items()} for row in people]
    settings = validate({"corpus": {"path": str(manifest(rows))}}, tmp_path / "config.yaml")
    (first := Plan(settings)).share_rows(alone=True)
    manifest(rows[1:])
    (second := Plan(settings)).share_rows(alone=False)  # as a dry run beside a live one does
    (tmp_path / "manifest.tsv").unlink()
    assert first.notes and shape(Plan(settings, in_job=True)) == shape(first) != shape(second)
    second.point_jobs_here()
    assert shape(Plan(settings, in_job=True)) == shape(second)


def test_only_a_changed_recording_is_opened_again(people, manifest, put, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = validate({"corpus": {"path": str(manifest(people))}}, tmp_path / "config.yaml")
    Plan(settings).share_rows(alone=True)
    put(tmp_path / people[0]["path"], seconds=2)
    header, opened = probing._header, []
    monkeypatch.setattr(probing, "_header", lambda path: opened.append(path) or header(path))
    seconds = Plan(settings).datasets["corpus"].rows["seconds"]
    assert opened == [str(tmp_path / people[0]["path"])] and sorted(seconds) == [0.6] * 11 + [2]
