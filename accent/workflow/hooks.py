"""What the Snakefile calls when it is read, when jobs are about to start, and when they have ended."""

import contextlib
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from accent.config import validate
from accent.config.file import corpus_config
from accent.errors import AccentError
from accent.memory import collect_seldom
from accent.workflow import internals, targets, warm
from accent.workflow.claims import claim_folders
from accent.workflow.display import DISPLAY
from accent.workflow.lock import clear_dead_lock
from accent.workflow.ownership import ResultsFolder
from accent.workflow.plan import Plan
from accent.workflow.progress import Progress, expected_seconds


@contextlib.contextmanager
def exit_on_user_error() -> Iterator[None]:
    try:
        yield
    except (AccentError, OSError) as error:
        sys.exit(str(error))


def read_plan(workflow: Any, config: Mapping[str, Any]) -> Plan:
    collect_seldom()
    internals.spare_pandas()
    with exit_on_user_error():
        main = internals.is_main_process(workflow)
        plan = Plan(validate(config, corpus_config(internals.all_configs(workflow))), in_job=not main)
        plan.share_rows(alone=main and clear_dead_lock())
        return plan


def finish_plan(workflow: Any, plan: Plan) -> None:
    """Once every rule has been read."""
    with exit_on_user_error():
        plan.code_of(*plan.records)
        if internals.is_main_process(workflow):
            plan.code.save()
            folder = ResultsFolder()
            folder.refuse_others(Path(path).name for path in targets.results(plan))
            if folder.has_damaged_model():
                folder.forget_edition()  # so that it is moved aside and saved again


def start(workflow: Any, plan: Plan) -> None:
    with exit_on_user_error():
        replaced = [*internals.pending_files(workflow), *map(Path, targets.results(plan))]
        claim_folders(replaced, plan.settings.named_paths)
        ResultsFolder().set_aside([plan.run])  # the rule that does so is not run for a target under work/
    plan.point_jobs_here()
    if internals.is_local(workflow):
        internals.lift_rate_limit(workflow)
        warm.start()
    jobs = internals.pending_jobs(workflow)
    for message in filter(None, [*plan.notes, *(prepared.advice(jobs) for prepared in plan.plug_ins)]):
        print(message, file=sys.stderr)
    hours = {name: it.rows["seconds"].sum() / 3600 for name, it in plan.datasets.items()}
    shards = {name: len(it.shards) for name, it in plan.datasets.items()}
    DISPLAY.begin(Progress.of(jobs, expected_seconds(jobs, hours, shards)))


def conclude(workflow: Any) -> None:
    """End a run with the headline figures among the files that it made or found current."""
    DISPLAY.end()
    made = internals.current_outputs(workflow)
    if results := [path for path in made if path.parts[0] == "results"]:
        from accent.report.summary import show

        show(Path("results"), results)
    if any(path.name == "ivectors.ark" for path in made) and Path(targets.MODEL) not in made:
        print(f"I-vectors: {Path('work/ivector').resolve()}/FOLD/SIZE/DIM/ivectors.ark")
