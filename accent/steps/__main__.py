"""Run one step. `accent.rules` writes the command line that is read here."""

import contextlib
import importlib
import inspect
import json
import logging
import os
import shutil
import sys
import time
import types
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from accent.errors import EXPLAINED, AccentError
from accent.files import digest, identity
from accent.kaldi.process import ONE_THREAD
from accent.lock import show_alive

os.environ.update(ONE_THREAD)  # before NumPy loads its BLAS

from accent.corpus.listing import load_table
from accent.corpus.table import Table

log = logging.getLogger("accent")


def convert(value: Any, kind: Any) -> Any:
    """Turn what JSON carried into the type that a step's parameter is annotated with."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return None if value in (None, []) else convert(value, arguments[0])
    if origin is list:
        return [convert(item, arguments[0]) for item in (value if isinstance(value, list) else [value])]
    if kind in (Path, int, float):
        return kind(value)
    return kind.model_validate(value) if hasattr(kind, "model_validate") else value


def fresh_scratch(scratch: Path, stamp: str) -> Path:
    """The job's scratch folder, emptied unless the same call on the same inputs left it."""
    for old in scratch.glob("*"):
        if old.name != stamp:
            shutil.rmtree(old)
    (scratch / stamp).mkdir(parents=True, exist_ok=True)
    return scratch / stamp


def call(function: Callable[..., None], settings: dict[str, Any], job: dict[str, Any], scratch: Path) -> None:
    offered = {**job, **job["wildcards"], **settings, **job["output"], **job["input"]}
    arguments: dict[str, Any] = {}
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        if name == "scratch":
            inputs = [
                identity(path) for value in job["input"].values() for path in convert(value, list[Path])
            ]
            arguments[name] = fresh_scratch(scratch, digest([settings, inputs]))
        elif parameter.annotation in (Table, Table | None) and offered.get(name):
            arguments[name] = load_table(Path(job["listing"]), Path(offered[name]), settings[name]["columns"])
        elif name in offered:
            arguments[name] = convert(offered[name], parameter.annotation)
    function(**arguments)
    shutil.rmtree(scratch, ignore_errors=True)


def main(name: str, encoded_settings: str, encoded_job: str, log_path: str) -> int:
    settings, job = json.loads(unquote(encoded_settings)), json.loads(unquote(encoded_job))
    if job["kaldi_root"]:
        os.environ["KALDI_ROOT"] = job["kaldi_root"]
    started = time.perf_counter()
    with contextlib.suppress(OSError):
        show_alive()
    try:
        logging.raiseExceptions = False  # on a full disk, the step's own error is the one to show
        logging.basicConfig(filename=log_path, filemode="w", encoding="utf-8", format="%(message)s")
        logging.captureWarnings(True)
        log.setLevel(logging.INFO)
        log.info("%s %s %s", name, json.dumps(settings), json.dumps(job))
        module, function = name.split(".")
        step = getattr(importlib.import_module(f"accent.steps.{module}"), function)
        call(step, settings, job, Path("work/scratch") / f"{name}-{digest(job['output'])}")
    except (AccentError, OSError, MemoryError) as error:
        message = f"{name} ran out of memory. {error}" if isinstance(error, MemoryError) else str(error)
        log.error("%s", message)
        print(f"\n{message}\n", file=sys.stderr)
        return EXPLAINED
    except Exception:
        log.exception("The step failed")
        raise
    cpu = sum(os.times()[:4])
    log.info("Finished %s in %.2f s (%.2f s of CPU)", name, time.perf_counter() - started, cpu)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
