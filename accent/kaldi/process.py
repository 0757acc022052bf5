"""The one way to run Kaldi: no shell, and every process's status checked."""

import contextlib
import errno
import fcntl
import logging
import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any

from accent.errors import KILLED, AccentError
from accent.kaldi.install import binary, remedy

log = logging.getLogger(__name__)

Command = Sequence[object]
Feed = Callable[[IO[bytes]], object] | bytes | None
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
PIPE_BYTES, FEED_BYTES = 1 << 18, 1 << 20  # a narrower pipe wakes the programs at its ends more often


@dataclass
class Running:
    stdout: IO[bytes]
    messages: str = ""  # what the programs wrote to standard error, once they have ended


@dataclass
class Finished:
    stdout: bytes
    messages: str


def run(*commands: Command, feed: Feed = None) -> Finished:
    """Run a `pipeline` to its end."""
    with pipeline(*commands, feed=feed) as running:
        stdout = running.stdout.read()
    return Finished(stdout, running.messages)


@contextlib.contextmanager
def pipeline(*commands: Command, feed: Feed = None) -> Iterator[Running]:
    """Run programs, each reading the one before, while the caller reads the last one's output to its end.

    `feed` is the first program's input: bytes, or a function that writes to the file it is handed.
    """
    lines = [[str(word) for word in command] for command in commands]
    log.info("%s", " | ".join(map(shlex.join, lines)))
    programs = [binary(line[0]) for line in lines]
    environment = {**os.environ, **ONE_THREAD, "LC_ALL": "C"}
    processes: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryFile() as stderr, ThreadPoolExecutor(1) as feeder:
        for program, line in zip(programs, lines, strict=True):
            source = processes[-1].stdout if processes else None
            pipes: dict[str, Any] = {
                "stdin": source or subprocess.PIPE,
                "stdout": subprocess.PIPE,
                "stderr": stderr,
            }
            try:
                processes.append(subprocess.Popen(line, executable=program, env=environment, **pipes))
            except OSError as error:
                if error.errno not in (errno.ENOEXEC, errno.ENOENT, errno.EACCES):
                    raise
                raise AccentError(f"{program} will not start: {error.strerror}. {remedy()}") from None
            _widen(processes[-1].stdout, PIPE_BYTES)
            if source:
                source.close()
        stdin, stdout = processes[0].stdin, processes[-1].stdout
        assert stdin and stdout
        _widen(stdin, FEED_BYTES)
        feeding, running = feeder.submit(_write, stdin, feed), Running(stdout)
        try:
            yield running
        finally:
            # A reader that failed on cut-off output is best explained by whatever cut it off.
            stdout.close()
            statuses = [process.wait() for process in processes]
            stderr.seek(0)
            running.messages = stderr.read().decode(errors="replace")
            log.info("%s", running.messages.rstrip())
            feeding.result()
            for line, status in zip(lines, statuses, strict=True):
                if status not in (0, -signal.SIGPIPE):
                    raise AccentError(_failure(line[0], status, running.messages))
        if statuses[-1]:
            raise AccentError(_failure(lines[-1][0], statuses[-1], running.messages))


def _widen(pipe: IO[bytes] | None, size: int) -> None:
    assert pipe
    # Linux limits the sum of a user's pipes, which many jobs reach.
    with contextlib.suppress(PermissionError):
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)


def _write(stdin: IO[bytes], feed: Feed) -> None:
    with contextlib.suppress(BrokenPipeError), stdin:  # the reader's status tells why it left
        if callable(feed):
            feed(stdin)
        elif feed:
            stdin.write(feed)


def _failure(program: str, status: int, messages: str) -> str:
    if status == -signal.SIGKILL:
        return f"{program} {KILLED}"
    if status in (127, -signal.SIGBUS):  # a library is missing, or a file is cut short
        return f"{program} will not start. {messages.strip()}\n{remedy()}"
    errors = [line for line in messages.splitlines() if line.startswith(("ERROR", "FATAL", "ASSERTION"))]
    return f"{program} failed with status {status}:\n" + "\n".join((errors or messages.splitlines())[-5:])


def expect_keys(program: str, given: Iterable[str], returned: Iterable[str]) -> None:
    """Kaldi exits 0 when any one utterance worked, so compare what went in with what came out."""
    if lost := sorted(set(given) - set(returned)):
        raise AccentError(f"{program} returned nothing for {len(lost)} utterances, first {lost[0]}.")
