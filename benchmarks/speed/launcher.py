"""Run a command, and end its output with a line of its wall time and peak memory in MB.

A command's peak memory starts at its parent's, so this small process is the parent. Where the
command starts other processes, their peaks are added up.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

peaks: dict[str, int] = {}


def look_at(pid: str) -> None:
    with suppress(OSError, IndexError):  # it has just ended
        peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                look_at(child)


def watch(pid: int) -> None:
    while True:
        time.sleep(0.1)
        look_at(str(pid))


start = time.perf_counter()
command = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
threading.Thread(target=watch, args=[command], daemon=True).start()
_, status, usage = os.wait4(command, 0)
seconds = time.perf_counter() - start
print(f"\n{seconds} {max(usage.ru_maxrss, sum(list(peaks.values()))) / 1000}", end="")
sys.exit(bool(status))
