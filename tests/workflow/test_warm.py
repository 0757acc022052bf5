"""Jobs that the warm process runs behave as processes of their own would."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from accent.workflow import FAILED, RUNNING
from accent.workflow.calls import _encode
from accent.workflow.job import ADDRESS

# Steps of our own, in a package that every process of the test finds beside the real ones.
SITE = """import os, accent.workflow.steps
accent.workflow.steps.__path__.append(os.path.dirname(__file__))
"""
STEPS = """import os, sys, time
from pathlib import Path

IMPORTER = os.getpid()

def tell():
    print(IMPORTER, os.getppid(), os.getcwd(), *map(os.getenv, ["WORD", "OMP_NUM_THREADS"]))
    print(os.environ.get("LEFT"), file=sys.stderr)
    os.environ["LEFT"] = "behind"

def fail():
    raise OSError("no such luck")

def wait():
    Path("pid").write_text(str(os.getpid()))
    Path("pid").rename("waiting")
    time.sleep(600)
"""
RUN = f"""import os, sys
from accent.workflow import warm
warm.start()
print(os.environ[{ADDRESS!r}], flush=True)
sys.stdin.read()
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """It stands where Snakemake would, and gives its warm process."""
    (tmp_path / "sitecustomize.py").write_text(SITE)
    (tmp_path / "toy.py").write_text(STEPS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", RUN], **PIPES) as process:
        monkeypatch.setenv(ADDRESS, process.stdout.readline().strip())
        yield psutil.Process(process.pid).children()[0]


def job(step, folder, **environment):
    folder.mkdir(exist_ok=True)
    call = {"kaldi_root": None, "input": {}, "output": {}, "wildcards": {}}
    (folder / "call").write_text(f"{_encode({})}+{_encode(call)}")
    with (folder / "call").open() as stdin:
        return subprocess.Popen(
            [sys.executable, "-m", "accent.workflow.job", f"toy.{step}", "log"],
            cwd=folder,
            env=os.environ | environment,
            stderr=subprocess.PIPE,
            **PIPES | {"stdin": stdin},
        )


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def waiting(folder):
    until((folder / "waiting").exists)
    return psutil.Process(int((folder / "waiting").read_text()))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_job_has_its_own_folder_environment_and_streams_and_finds_its_step_loaded(run, tmp_path):
    for word in ("first", "zwölf"):
        said = job("tell", tmp_path / word, WORD=word, OMP_NUM_THREADS="8").communicate()
        assert said == (f"{run.pid} {run.pid} {tmp_path / word} {word} 1\n", "None\n")
        assert "Finished toy.tell in" in (tmp_path / word / "log").read_text()


def test_a_failure_is_the_jobs_own(run, tmp_path):
    failed = job("fail", tmp_path)
    assert failed.communicate()[1].strip() == "no such luck" and failed.returncode == 1
    assert (tmp_path / "log").read_text().endswith(f"{FAILED}\nno such luck\n")
    missing = job("missing", tmp_path)
    assert "missing" in missing.communicate()[1] and missing.returncode == 1
    assert job("tell", tmp_path).communicate()[0].startswith(f"{run.pid} ")


def test_a_step_ends_with_its_job_and_a_job_with_its_step(run, tmp_path):
    jobs = [job("wait", tmp_path / name) for name in "ab"]
    steps = [waiting(tmp_path / name) for name in "ab"]
    jobs[0].kill()
    until(lambda: has_ended(steps[0]))
    assert jobs[1].poll() is None
    steps[1].kill()
    assert jobs[1].wait() and (tmp_path / f"b/log{RUNNING}").exists()


def test_a_job_outlives_a_killed_run_and_later_ones_run_by_themselves(run, tmp_path):
    first, step = job("wait", tmp_path), waiting(tmp_path)
    run.parent().kill()
    run.kill()
    until(lambda: has_ended(run))
    assert job("tell", tmp_path / "later", WORD="cold").communicate()[0].split()[1] == str(os.getpid())
    assert first.poll() is None
    step.send_signal(signal.SIGTERM)
    assert first.wait()


def test_the_warm_process_ends_with_a_killed_run(run):
    run.parent().kill()
    until(lambda: has_ended(run))
    assert has_ended(run)


def test_importing_the_steps_starts_no_thread_and_leaves_the_graphics_card_alone():
    code = """import importlib.util, os, pkgutil, sys, accent.workflow.runner, accent.workflow.steps as steps
for module in pkgutil.iter_modules(steps.__path__):
    if module.name not in ("encoder", "neural") or importlib.util.find_spec("torch"):
        importlib.import_module(f"{steps.__name__}.{module.name}")
card = "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized()
print(len(os.listdir("/proc/self/task")), card)"""
    assert subprocess.run([sys.executable, "-c", code], **PIPES).stdout == "1 False\n"
