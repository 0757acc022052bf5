"""Settings of the interpreter's memory for this package's own processes, which are mostly short."""

import atexit
import gc
import sys

# The environment of a job's process. Left alone, glibc returns each large array's memory to the system, and
# pays to get it back for the next. Kaldi's searches make and free millions of small objects, which the
# tunables keep close at hand.
ALLOCATOR = {
    "MALLOC_MMAP_THRESHOLD_": "33554432",
    "MALLOC_TRIM_THRESHOLD_": "67108864",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1024",
}


def collect_seldom() -> None:
    """Looking for garbage among the objects of imported libraries takes a fifth of a short job's time."""
    gc.set_threshold(50_000)
    # Triton, which PyTorch may load, prints pages of leaks if its objects outlive the interpreter.
    atexit.register(lambda: None if "triton" in sys.modules else gc.freeze())
