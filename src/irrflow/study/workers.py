"""The processes that do the rules' work, while Snakemake's own schedules it and splits the subset.

They load their libraries while Snakemake starts, and the PDF is typeset beside the other formats.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path
from queue import LifoQueue
from typing import Any

from irrflow.model.memory import collect_rarely, reuse_freed_memory

# A worker takes half a second to load, so another comes only once steps have queued for this long.
PATIENCE_SECONDS = 1.5
N_CORES = min(os.cpu_count() or 1, 4)


class Workers:
    """Stands for a module: its functions run in other processes once those are started."""

    def __init__(self, module: str, most: int) -> None:
        self._module, self._most = module, most
        self._all: list[ProcessPoolExecutor] = []
        self._idle: LifoQueue[ProcessPoolExecutor] = LifoQueue()
        self._adding = threading.Lock()
        self._waited = 0.0

    def start(self, at_most: int = 1) -> None:
        with self._adding:
            if len(self._all) < at_most:
                worker = ProcessPoolExecutor(1, get_context("spawn"), _set_up, (self._module,))
                self._all.append(worker)
                worker.submit(int).add_done_callback(lambda _: self._idle.put(worker))

    def stop(self) -> None:
        while self._all:
            self._all.pop().shutdown(cancel_futures=True)
        self._idle = LifoQueue()

    def __getattr__(self, function: str) -> Callable[..., Any]:
        call = partial(_call, self._module, function, Path.cwd())
        return partial(self._run, call) if self._all else call

    def _run(self, call: Callable[..., Any], *arguments: object) -> Any:
        asked = time.monotonic()
        worker = self._idle.get()
        self._waited += time.monotonic() - asked
        if self._waited > PATIENCE_SECONDS:
            self._waited = 0
            self.start(self._most)
        try:
            return worker.submit(call, *arguments).result()
        finally:
            self._idle.put(worker)


steps = Workers("irrflow.study.steps", N_CORES)
typesetter = Workers("irrflow.study.typesetting", 1)


def start() -> None:
    # Each process has a core at most, on which more threads would only wait for one another.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a signal.py in the study folder would be imported
    steps.start()
    typesetter.start()


def stop() -> None:
    """All that the workers made is on disk, so there is no need to wait while they tidy up."""
    for process in active_children():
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
    if parent := parent_process():
        parent.join()
        os._exit(1)
