"""Memory settings, for irrflow's own processes only."""

import atexit
import ctypes
import gc
import sys

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def collect_rarely() -> None:
    """Imports and page layout make many lasting objects, which each collection would walk again."""
    gc.set_threshold(5_000_000, 20, 20)
    atexit.register(gc.freeze)


def reuse_freed_memory() -> None:
    """Linux gives each large array fresh pages, and clearing them can take longer than the sums."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**30)
