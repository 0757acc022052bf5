"""Run one step, whose call is on standard input.

A step's parameters are filled by name from the rule's inputs, outputs, settings and wildcards, converted to
the annotated types. Also on offer are `threads`; `listing`, the folder of the planned rows; `scratch`, a
folder that survives a killed job as long as the job's inputs stay the same; and `bind`, which gives a
plug-in's function with the parameters that the rule has filled likewise. A parameter of the type
`Annotated[Thing, function]` gets what that function returns, whose own parameters are filled in the same way.
"""

# ruff: noqa: E402

import contextlib
import errno
import functools
import inspect
import json
import logging
import os
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, get_origin
from urllib.parse import unquote

from accent.errors import AccentError
from accent.files import digest, identity
from accent.kaldi.process import ONE_THREAD
from accent.memory import collect_seldom
from accent.plugins import resolve
from accent.workflow import FAILED, INTERRUPTED, QUIET, RUNNING, step_target
from accent.workflow.lock import show_alive
from accent.workflow.ownership import ResultsFolder
from accent.workflow.times import closing_line

os.environ.update(ONE_THREAD)  # before NumPy loads its BLAS
collect_seldom()

from pydantic import TypeAdapter

from accent.corpus.listing import load_table
from accent.corpus.table import Table

log = logging.getLogger("accent")


def fresh_scratch(scratch: Path, stamp: str) -> Path:
    """The job's scratch folder, emptied unless the same call on the same inputs left it."""
    for old in scratch.glob("*"):
        if old.name != stamp:
            shutil.rmtree(old)
    (scratch / stamp).mkdir(parents=True, exist_ok=True)
    return scratch / stamp


def arguments_of(
    function: Callable[..., Any], offered: Mapping[str, Any], settings: Mapping[str, Any]
) -> dict[str, Any]:
    arguments = {}
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        value, kind = offered.get(name), parameter.annotation
        if get_origin(kind) is Annotated:
            (make,) = kind.__metadata__
            arguments[name] = make(**arguments_of(make, offered, settings))
        elif callable(value):
            arguments[name] = value()
        elif kind in (Table, Table | None) and value:
            arguments[name] = load_table(Path(offered["listing"]), Path(value), settings[name]["columns"])
        elif name in offered:  # a rule says "no file" with an empty list
            absent = value == [] and kind in (Path | None, Table | None)
            arguments[name] = (
                None
                if absent
                else TypeAdapter(Any if kind is parameter.empty else kind).validate_python(value)
            )
    return arguments


def call(name: str, settings: dict[str, Any], job: dict[str, Any]) -> None:
    scratch = Path("work/scratch") / f"{name}-{digest(job['output'])}"

    def stamped() -> Path:
        paths = [path for own in job["input"].values() for path in (own if isinstance(own, list) else [own])]
        return fresh_scratch(scratch, digest([settings, [identity(Path(path)) for path in paths]]))

    def bind(target: str) -> Callable[..., Any]:
        prepared = settings["plug_in"]["settings"] | {
            it: job["input"][it] for it in settings["plug_in"]["files"] if it in job["input"]
        }
        function = resolve(target)
        return functools.partial(function, **arguments_of(function, prepared, {}))

    outputs = {key: Path(path) for key, path in job["output"].items() if isinstance(path, str)}
    results = {key: path.name for key, path in outputs.items() if path.parent == Path("results")}
    with ResultsFolder().publishing(name) if results else contextlib.nullcontext(Path()) as staging:
        offered = {**job, **job["wildcards"], **settings, **job["output"], **job["input"]}
        offered |= {key: staging / top for key, top in results.items()}
        step = resolve(step_target(name))
        step(**arguments_of(step, offered | {"scratch": stamped, "bind": lambda: bind}, settings))
    shutil.rmtree(scratch, ignore_errors=True)


def main(name: str, log_path: str) -> int:
    settings, job = (json.loads(unquote(part)) for part in sys.stdin.read().split("+"))
    if job["kaldi_root"]:
        os.environ["KALDI_ROOT"] = job["kaldi_root"]
    started, running = time.perf_counter(), Path(log_path + RUNNING)
    with contextlib.suppress(OSError):
        show_alive()
        running.touch()
    try:
        logging.raiseExceptions = False  # on a full disk, the step's own error is the one to show
        logging.basicConfig(filename=log_path, filemode="w", encoding="utf-8", format="%(message)s")
        logging.captureWarnings(True)
        log.setLevel(logging.INFO)
        log.info("%s %s %s", name, json.dumps(settings), json.dumps(job))
        call(name, settings, job)
    except KeyboardInterrupt:
        log.error("%s\n%s", FAILED, "The run was interrupted. Repeat the command to resume it.")
        return INTERRUPTED
    except Exception as error:
        message = f"{name} ran out of memory. {error}" if isinstance(error, MemoryError) else str(error)
        if not isinstance(error, AccentError | OSError | MemoryError):
            log.exception("An error that was not foreseen")
            message = f"{name} met an error that was not foreseen: {error!r}. Its log has the traceback."
        log.error("%s\n%s", FAILED, message)
        # On a full disk, the log cannot pass the message on.
        if (
            not os.environ.get(QUIET)
            or getattr(error, "errno", 0) == errno.ENOSPC
            or not shutil.disk_usage(".").free
        ):
            print(f"\n{message}\n", file=sys.stderr)
        return 1
    finally:
        running.unlink(missing_ok=True)
    log.info("%s", closing_line(name, time.perf_counter() - started))
    return 0
