"""Timing whole commands."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

IRRFLOW = [sys.executable, "-m", "irrflow"]


def is_wanted(title: str) -> bool:
    return not sys.argv[1:] or any(word in title for word in sys.argv[1:])


def script(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.py")


def apart(function: Callable, *arguments: object) -> Any:
    """Make a large input in another process, which gives its memory back."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def timed(command: list, repeats: int = 7, cold: Path | None = None) -> tuple[float, float, bytes]:
    """Return the least wall time, the peak memory in MB and the output."""
    runs = []
    for _ in range(repeats):
        for name in ("results", ".snakemake") if cold else ():
            shutil.rmtree(cold / name, ignore_errors=True)
        launch = [sys.executable, "-S", script("launcher"), *command]
        done = subprocess.run(launch, capture_output=True, check=False)
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr.decode()}")
        output, _, figures = done.stdout.rpartition(b"\n")
        runs.append((*map(float, figures.split()), output))
    return min(runs)
