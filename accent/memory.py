"""Settings of the interpreter's memory for this package's own processes, which are mostly short."""

import atexit
import gc
import sys


def collect_seldom() -> None:
    """Looking for garbage among the objects of imported libraries takes a fifth of a short job's time."""
    gc.set_threshold(50_000)
    # Triton, which PyTorch may load, prints pages of leaks if its objects outlive the interpreter.
    atexit.register(lambda: None if "triton" in sys.modules else gc.freeze())
