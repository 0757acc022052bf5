"""A cluster's job takes the plan that its run has saved."""

from accent.config import validate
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
