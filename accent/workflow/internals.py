"""All that this package uses of Snakemake's undocumented attributes."""

import sys
from pathlib import Path
from typing import Any


def given_configs(workflow: Any) -> list[Path]:
    """The config files that were named on the command line."""
    return list(workflow.config_settings.configfiles)


def all_configs(workflow: Any) -> list[Path]:
    return given_configs(workflow) or list(workflow.configfiles)


def is_main_process(workflow: Any) -> bool:
    """As against a cluster's job, which reads the Snakefile again."""
    return workflow.is_main_process


def pending_jobs(workflow: Any) -> list[tuple[str, dict[str, str]]]:
    return [(job.name, dict(job.wildcards.items())) for job in workflow.dag.needrun_jobs()]


def pending_files(workflow: Any) -> list[Path]:
    return [Path(path) for job in workflow.dag.needrun_jobs() for path in (*job.output, *job.log)]


def current_outputs(workflow: Any) -> list[Path]:
    """What this run made, or found up to date."""
    return [Path(path) for job in workflow.dag.jobs for path in job.output]


def is_local(workflow: Any) -> bool:
    """Whether the jobs run on this machine."""
    return workflow.local_exec


def lift_rate_limit(workflow: Any) -> None:
    """The limit is for clusters. Its timers would hold up a local run's exit by a second."""
    workflow.scheduler.job_rate_limiter = None


def spare_pandas() -> None:
    """Snakemake imports pandas to ask whether a param is a data frame. None can be until it is imported."""
    from snakemake.persistence import PersistenceBase

    careful, plain = (vars(PersistenceBase).get(f"_serialize_param_{it}") for it in ("pandas", "builtin"))
    if careful and plain:

        def serialise(persistence: Any, value: object) -> object:
            return (careful if "pandas" in sys.modules else plain)(persistence, value)

        PersistenceBase._serialize_param_pandas = serialise
