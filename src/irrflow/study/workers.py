"""The processes that do the rules' work, while Snakemake's own only schedules it.

They load their libraries while Snakemake starts, and the PDF is typeset beside the other formats.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from irrflow.model.memory import collect_rarely, reuse_freed_memory


class Workers:
    """Stands for a module: its functions run in other processes once those are started."""

    def __init__(self, module: str, most: int) -> None:
        self._module, self._most = module, most
        self._pool: ProcessPoolExecutor | None = None

    def start(self) -> None:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._most, context, _set_up, (self._module,))
            self._pool.submit(int)  # a pool starts no process before it has a task

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def __getattr__(self, function: str) -> Callable[..., Any]:
        call = partial(_call, self._module, function, Path.cwd())
        if (pool := self._pool) is None:
            return call
        return lambda *arguments: pool.submit(call, *arguments).result()


steps = Workers("irrflow.study.steps", max((os.cpu_count() or 1) - 1, 1))
typesetter = Workers("irrflow.study.typesetting", 1)


def start() -> None:
    # Each process has a core at most, on which more threads would only wait for one another.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a signal.py in the study folder would be imported
    steps.start()
    typesetter.start()


def stop() -> None:
    """All that the workers made is on disk, so there is no need to wait while they tidy up."""
    for process in multiprocessing.active_children():
        process.kill()
    steps.stop()
    typesetter.stop()


def _call(module: str, function: str, folder: Path, *arguments: object) -> Any:
    os.chdir(folder)  # Snakemake's --directory takes effect after the workers have started
    return getattr(import_module(module), function)(*arguments)


def _set_up(module: str) -> None:
    collect_rarely()
    reuse_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C would print a traceback from each
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import_module(module).warm_up()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
