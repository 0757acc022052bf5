"""Both papers through a real one-node SLURM on loopback, which kills a job that exceeds its memory.

Opt in, as root, with ACCENT_TEST_SLURM=1. It needs Debian's slurm-wlm and the `slurm` extra.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
import yaml
from experiment import BOTH_PAPERS, results
from support import accent

pytestmark = pytest.mark.skipif(not os.environ.get("ACCENT_TEST_SLURM"), reason="no ACCENT_TEST_SLURM")

PROGRAMS = "slurmctld slurmd sbatch srun squeue sinfo scontrol scancel sacct sacctmgr sshare"
SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherParams=OverMemoryKill
JobAcctGatherFrequency=1
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=3600
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("slurm")
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = [first.getsockname()[1], second.getsockname()[1]]
    host = socket.gethostname().partition(".")[0]
    (folder / "slurm.conf").write_text(SETTINGS.format(host=host, ports=ports, folder=folder))
    (folder / "key").write_bytes(secrets.token_bytes(128))
    # The executor clears SLURM's variables, so each program is pointed at this cluster by a wrapper.
    (folder / "bin").mkdir()
    for name in PROGRAMS.split():
        script = f'#!/bin/sh\nSLURM_CONF={folder}/slurm.conf exec {shutil.which(name)} "$@"\n'
        (folder / "bin" / name).write_text(script)
        (folder / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)
    munge = [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed")]
    daemons = [
        subprocess.Popen(["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *munge])
    ]
    try:
        time.sleep(1)
        daemons += [subprocess.Popen([name, "-D"]) for name in ("slurmctld", "slurmd")]
        time.sleep(2)
        subprocess.run(["srun", "--mem=100", "true"], check=True, timeout=60)
        yield
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()


def test_a_job_that_exceeds_its_memory_is_killed(cluster):
    greedy = [sys.executable, "-c", "import time; held = b'x' * 300_000_000; time.sleep(5)"]
    assert subprocess.run(["srun", "--mem=100", *greedy]).returncode
    assert not subprocess.run(["srun", "--mem=500", *greedy]).returncode


def test_a_run_gives_the_same_results_through_slurm(cluster, corpus, finished):
    often = ["--slurm-init-seconds-before-status-checks", 2, "--seconds-between-status-checks", 2]
    often += ["--slurm-status-command", "squeue"]  # this cluster keeps no accounts
    (corpus / "config.yaml").write_text(yaml.safe_dump(BOTH_PAPERS))
    accent("run", corpus / "config.yaml", "-d", corpus, "--slurm", "--max-threads", 2, *often)
    submitted = subprocess.run(["squeue", "--noheader", "--states=COMPLETED"], capture_output=True, text=True)
    assert len(submitted.stdout.splitlines()) > 10
    assert results(corpus) == results(finished)
