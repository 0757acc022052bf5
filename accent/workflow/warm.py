"""The warm process: it imports each step once for a local run, and forks for each job.

Importing takes longer than most jobs' work. A fork has its job's streams, folder and environment, and ends
with it. The warm process itself runs no step, so no job sees anything of another. Importing a module of
steps must start no thread and touch no graphics card, since a fork could use neither.
"""

import atexit
import contextlib
import gc
import marshal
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

from accent.kaldi.process import ONE_THREAD
from accent.memory import ALLOCATOR
from accent.plugins import resolve
from accent.workflow import step_target
from accent.workflow.job import ADDRESS, STREAMS, is_this_user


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


def _work(
    job: socket.socket, descriptors: list[int], arguments: list[str], environment: dict[str, str]
) -> None:
    from accent.workflow import runner

    *streams, folder = descriptors
    os.fchdir(folder)
    for stream, place in zip(streams, STREAMS, strict=True):
        os.dup2(stream, place)
    os.environ.clear()
    os.environ.update(environment | ONE_THREAD)
    sys.stdin, tempfile.tempdir = os.fdopen(0), None
    threading.Thread(target=_end_with, args=[job], daemon=True).start()
    with contextlib.suppress(ConnectionError):
        job.send(b".")
        job.send(bytes([runner.main(*arguments)]))


def _fork(job: socket.socket) -> None:
    with contextlib.ExitStack() as stack:
        descriptors = socket.recv_fds(job, 1, len(STREAMS) + 1)[1]
        for descriptor in descriptors:
            stack.callback(os.close, descriptor)
        arguments, environment = marshal.load(job.makefile("rb"))
        with contextlib.suppress(Exception):  # the fork will meet the same error, and log it
            resolve(step_target(arguments[0]))
        gc.freeze()  # or a collection would copy every page of the fork
        work = job, descriptors, arguments, environment
        multiprocessing.get_context("fork").Process(target=_work, args=work).start()


def _serve(listener: socket.socket) -> None:
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)  # it outlives its forks
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGINT, on_interrupt))
    os.register_at_fork(after_in_child=listener.close)
    resolve("accent.workflow.runner:main")
    with listener:
        while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
            with listener.accept()[0] as job, contextlib.suppress(EOFError, ConnectionError):
                if is_this_user(job):
                    _fork(job)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
