"""Settings of the interpreter's memory for this package's own processes, which are mostly short."""

import atexit
import gc


def collect_seldom() -> None:
    """Looking for garbage among the objects of imported libraries takes a fifth of a short job's time."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
