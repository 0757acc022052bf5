"""How a rule calls a step, so that it reruns when its settings or its code change, and only then."""

import functools
import json
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import to_jsonable_python

from accent.files import digest
from accent.paths import PACKAGE

IMPORT = re.compile(r"^\s*from (accent[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def step_params(name: str, places: dict[str, Path | None], /, **settings: Any) -> dict[str, Any]:
    """The `params` of a rule that runs `accent.steps.<name>`. A setting may be a function of the wildcards.

    Snakemake notices changes only in params of built-in types, so the settings travel as one string.
    The step is also told the `places`, which rerun nothing when they change.
    """

    def encoded_settings(wildcards: Any) -> str:
        values = {key: value(wildcards) if callable(value) else value for key, value in settings.items()}
        return _encode({**values, "code": code_version(f"accent.steps.{name.partition('.')[0]}")})

    def encoded_job(wildcards: Any, input: Any, output: Any, threads: int) -> str:
        named = {"wildcards": wildcards, "input": input, "output": output}
        job = {part: dict(values.items()) for part, values in named.items()}
        return _encode({**job, "threads": threads, **places})

    # A function that takes `input` is not watched, so another environment or core count reruns nothing.
    unwatched = {"python": lambda wildcards, input: sys.executable, "job": encoded_job}
    return {"step": name, "settings": encoded_settings, **unwatched}


def _encode(value: object) -> str:
    """Percent-encoded JSON, in which neither a shell nor Snakemake finds anything to interpret."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), default=to_jsonable_python)
    return quote(text, safe="/:,")


@functools.cache
def _source(module: str) -> tuple[str, list[str]]:
    """The digest of a module of this package, and the names of what it imports from the package."""
    stem = PACKAGE.parent.joinpath(*module.split("."))
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    # Settings reach a step by value, so the code that validates them cannot change its result.
    if module.startswith("accent.config") or not path.is_file():
        return "", []
    text = path.read_text(encoding="utf-8")
    imported = []
    for origin, names in IMPORT.findall(text):
        imported += [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
    return digest(text), imported


@functools.cache
def code_version(module: str) -> str:
    """A digest of a module's source and of every module of this package that it reaches."""
    found: dict[str, str] = {}
    pending = [module]
    while pending:
        if (name := pending.pop()) not in found:
            found[name], imported = _source(name)
            pending += imported
    return digest({name: source for name, source in found.items() if source})
