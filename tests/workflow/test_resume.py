"""Runs that are killed, starved or started twice."""

import contextlib
import os
import random
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
import yaml
from experiment import BOTH_PAPERS, IDENTIFY, results
from support import run_workflow

from accent.acoustic.passes import run_passes
from accent.paths import WORKFLOW


@contextlib.contextmanager
def started(folder, config, *arguments):
    """Plain Snakemake with its own output, on one core, in a process group that is killed on leaving."""
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "--printshellcmds",
        "--cores",
        "1",
        "-s",
        WORKFLOW / "Snakefile",
    ]
    options = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
        "start_new_session": True,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's `&` ignores it
    }
    with subprocess.Popen([*command, "--configfile", "config.yaml"], cwd=folder, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(process, text, count=1):
    """Whether the run printed `text` on `count` lines before it ended."""
    return any(text in line and not (count := count - 1) for line in process.stdout)


def test_a_run_killed_again_and_again_on_one_core_equals_an_unbroken_one_on_two(finished, corpus):
    chance, kills = random.Random(0), 0
    while True:
        with started(corpus, BOTH_PAPERS) as process:
            if not wait_for(process, "Finished jobid", chance.randint(8, 28)):
                assert process.wait() == 0
                break
            time.sleep(chance.uniform(0, 0.5))
            kills += 1
    assert kills >= 4
    assert results(corpus) == results(finished)


def test_an_interrupt_ends_every_process_and_blames_no_job(corpus):
    with started(corpus, IDENTIFY) as process:
        assert wait_for(process, "rule find_speech")
        while not list(corpus.glob("logs/find_speech/*.running")):
            time.sleep(0.01)
        children = psutil.Process(process.pid).children(True)
        os.killpg(process.pid, signal.SIGINT)
        output = process.stdout.read()
        assert process.wait() and not psutil.wait_procs(children, 60)[1]
    assert "was killed" not in output and "Traceback" not in output


def test_a_live_run_keeps_its_lock(corpus):
    with started(corpus, IDENTIFY) as process:
        assert wait_for(process, "Finished jobid")
        os.killpg(process.pid, signal.SIGSTOP)
        second = run_workflow(corpus, IDENTIFY, check=False)
        assert second.returncode and "still at work in this folder" in second.stderr
        assert list((corpus / ".snakemake/locks").iterdir())


@pytest.mark.parametrize(
    ("victim", "name"), [("ivector.extractor", "train_extractor"), ("ivector-extractor-acc-stats",) * 2]
)
def test_a_child_killed_for_memory_says_so(corpus, victim, name):
    config = IDENTIFY | {"ivector": {"ubm_sizes": [16], "dims": [200]}}
    with started(corpus, config, "ivectors") as process:
        assert wait_for(process, "rule train_extractor")
        children = []
        while not children and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                children = [c for c in psutil.Process(process.pid).children(True) if victim in c.cmdline()]
        while not list(corpus.glob("logs/train_extractor/*.running")):
            time.sleep(0.01)
        children[0].kill()
        output = process.stdout.read()
    assert f"{name} was killed, most likely for lack of memory" in output and "Traceback" not in output


def test_a_full_disk_is_named_and_the_run_goes_on_once_there_is_room(finished, corpus):
    disk = corpus / "disk"
    disk.mkdir()

    def mount(*options):
        return subprocess.run(["mount", *options, disk], capture_output=True).returncode

    if mount("-t", "tmpfs", "-o", "size=2m", "tmpfs"):
        pytest.skip("a small disk cannot be mounted here")
    try:
        config, target = IDENTIFY | {"corpus": {"path": "../manifest.tsv"}}, "work/ivector/0/scores.npz"
        for megabytes in (5, 200):
            done = run_workflow(disk, config, target, check=False)
            assert done.returncode and "No space left on device" in done.stderr
            mount("-o", f"remount,size={megabytes}m")
        run_workflow(disk, config, target)
        assert (disk / target).read_bytes() == (finished / target).read_bytes()
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_training_loses_at_most_one_pass(tmp_path):
    passes = []

    def advance(number, old, new):
        passes.append(number)
        (new / "state").write_text((old / "state").read_text() + str(number))
        if passes == [1, 2, 3]:
            raise KeyboardInterrupt

    def train():
        return run_passes(tmp_path, 4, lambda new: (new / "state").write_text("0"), advance)

    with pytest.raises(KeyboardInterrupt):
        train()
    assert (train() / "state").read_text() == "01234"
    assert passes == [1, 2, 3, 3, 4]


def test_every_job_declares_its_memory_and_time(finished):
    log = min((finished / ".snakemake/log").iterdir()).read_text()
    resources = re.findall(r"rule (?!all:|pass_check:)\w+:\n(?:    .*\n)*?    resources:(.*)", log)
    assert len(resources) > 30 and all("mem_mb=" in line and "runtime=" in line for line in resources)
