"""What the Snakefile stands on: the plan, the steps that rules call, and the care of a run's folder."""

RUNNING = ".running"  # beside a job's log, from its start to any end that it lives to see
FAILED = "The step failed:"  # in a job's log, before the message for the user
INTERRUPTED = 130  # the status that a shell gives to Ctrl-C
QUIET = "ACCENT_SHOWS_FAILURES"  # set for the jobs of a run that prints that message itself


def step_target(name: str) -> str:
    """The function of a step, which rules name as `module.function`."""
    return f"accent.workflow.steps.{name.replace('.', ':')}"
