"""Run a command, and end its output with a line of its wall time and peak memory in MB.

A command's peak memory starts at its parent's, so this small process is the parent.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\n{time.perf_counter() - start} {usage.ru_maxrss / 1000}", end="")
sys.exit(bool(status))
