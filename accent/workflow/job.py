"""What a rule runs: `python -m accent.workflow.job STEP LOG`, with the step's call on standard input.

In a local run it hands the step to the warm process and waits. Anywhere else it runs the step itself.
It must start fast, so it imports next to nothing.
"""

import marshal
import os
import signal
import socket
import struct
import sys

from accent.workflow import INTERRUPTED

ADDRESS = "ACCENT_WARM_PROCESS"  # the variable that names its socket, in Linux's abstract namespace
STREAMS = (0, 1, 2)


def is_this_user(connection: socket.socket) -> bool:
    """An abstract socket has no permissions, so each end looks at who holds the other."""
    _, user, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return user == os.geteuid()


def main(arguments: list[str]) -> int:
    with socket.socket(socket.AF_UNIX) as connection:
        name = os.environ.get(ADDRESS)
        if name and not connection.connect_ex(f"\0{name}") and is_this_user(connection):
            socket.send_fds(connection, [b"."], [*STREAMS, os.open(".", os.O_PATH)])
            connection.sendall(marshal.dumps((arguments, dict(os.environ))))
            connection.recv(1)  # from now on, the step gets an interrupt itself, and tidies up
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            status = connection.recv(2, socket.MSG_WAITALL)  # one byte at its end, or none if it was killed
            return status[0] if status else 1
    from accent.workflow import runner

    return runner.main(*arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
