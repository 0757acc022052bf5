"""How a rule calls a step, so that it reruns when its settings or its code change, and only then."""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import to_jsonable_python

from accent.memory import ALLOCATOR
from accent.paths import WORKFLOW
from accent.workflow import step_target
from accent.workflow.code import Code

# The software that rules need beyond this package, which also installs it.
KALDI = str(WORKFLOW / "envs" / "kaldi.yaml")
RUN = "".join(f"{name}={value} " for name, value in ALLOCATOR.items())
# The call is no argument, since one may hold only 128 kB, and a large corpus's settings can take more.
RUN += "{params.python:q} -m accent.workflow.job {params.step} {log:q} <<< {params.settings}+{params.job}"


class Calls:
    """Every step is also told the `places`, which rerun nothing when they change."""

    def __init__(self, code: Code, places: dict[str, Path | None]) -> None:
        self.code, self.places, self.versions = code, places, set[str]()

    def __call__(self, name: str, /, **settings: Any) -> dict[str, Any]:
        """The `params` of a rule that runs a step. A setting may be a function of the wildcards.

        Snakemake notices changes only in params of built-in types, so the settings travel as one string.
        """
        if not self.code.defines(step_target(name)):
            raise NameError(f"There is no step {name} in accent/workflow/steps.")
        self.versions.add(version := self.code.version(step_target(name), "accent.corpus.listing:load_table"))

        def encoded_settings(wildcards: Any) -> str:
            values = {key: value(wildcards) if callable(value) else value for key, value in settings.items()}
            return _encode({**values, "code": version})

        def encoded_job(wildcards: Any, input: Any, output: Any, threads: int) -> str:
            named = {"wildcards": wildcards, "input": input, "output": output}
            job = {part: dict(values.items()) for part, values in named.items()}
            return _encode({**job, "threads": threads, **self.places})

        # A function that takes `input` is not watched, so another environment or core count reruns nothing.
        unwatched = {"python": lambda wildcards, input: sys.executable, "job": encoded_job}
        return {"step": name, "settings": encoded_settings, **unwatched}


def _encode(value: object) -> str:
    """Percent-encoded JSON, in which neither a shell nor Snakemake finds anything to interpret."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), default=to_jsonable_python)
    return quote(text, safe="/:,")
