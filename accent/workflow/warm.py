"""The warm process: it imports the libraries once for a local run, and forks for each job.

Importing takes longer than most jobs' work. A fork has its job's streams, folder and environment, and ends
with it. The warm process itself runs no step, so no job sees anything of another.
"""

import atexit
import contextlib
import gc
import importlib
import marshal
import mmap
import multiprocessing
import os
import secrets
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import warnings

from accent.kaldi.process import ONE_THREAD
from accent.memory import ALLOCATOR
from accent.workflow.job import ADDRESS, STREAMS, is_this_user

# Each is imported once a job has used it. PyTorch and ONNX Runtime are not safe to fork.
SLOW = (
    "accent.config",
    "scipy.linalg",
    "scipy.special",
    "scipy.sparse.csgraph",
    "scipy.cluster.hierarchy",
    "scipy.optimize",
    "scipy.stats",
    "sklearn.svm",
    "pandas",
)


def start() -> None:
    """For the jobs that this process will start. It ends when this process does."""
    name = f"accent-{secrets.token_hex(16)}"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{name}")
        listener.listen(socket.SOMAXCONN)
        warm = subprocess.Popen(
            [sys.executable, "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | ALLOCATOR,
        )
    os.environ[ADDRESS] = name
    atexit.register(warm.communicate)


def _end_with(job: socket.socket) -> None:
    with contextlib.suppress(OSError):
        job.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


def _work(job: socket.socket, listener: socket.socket, used: mmap.mmap) -> None:
    from accent.workflow import runner

    listener.close()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    *streams, folder = socket.recv_fds(job, 1, len(STREAMS) + 1)[1]
    os.fchdir(folder)
    for stream, place in zip(streams, STREAMS, strict=True):
        os.dup2(stream, place)
    arguments, environment = marshal.load(job.makefile("rb"))
    os.environ.clear()
    os.environ.update(environment | ONE_THREAD)
    sys.stdin, tempfile.tempdir = os.fdopen(0), None
    threading.Thread(target=_end_with, args=[job], daemon=True).start()
    status = runner.main(*arguments)
    for place, name in enumerate(SLOW):
        if name in sys.modules:
            used[place] = True
    job.send(bytes([status]))


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it outlives its jobs, which get the interrupt themselves
    importlib.import_module("accent.workflow.runner")
    used = mmap.mmap(-1, len(SLOW))
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        with listener.accept()[0] as job:
            if is_this_user(job):
                with warnings.catch_warnings(action="ignore"):
                    for name in (name for name, wanted in zip(SLOW, used[:], strict=True) if wanted):
                        importlib.import_module(name)
                gc.freeze()  # or a collection would copy every page of the fork
                multiprocessing.get_context("fork").Process(target=_work, args=(job, listener, used)).start()
    listener.close()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
