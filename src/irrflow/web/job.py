"""One run of the workflow. It changes directory and holds a lock, so it gets its own process."""

import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from irrflow import storage
from irrflow.model.errors import Problem

# Reading, the subset, the flags and the report; and each variable is estimated.
FIXED_STEPS, STEPS_PER_VARIABLE = 4, 1


@dataclass(frozen=True, slots=True)
class Event:
    """One line from the worker: a step that has begun, a remark, or what ended the run."""

    step: str = ""
    remark: str = ""
    problems: tuple[Problem, ...] = ()


class Job:
    def __init__(self, study: Path, n_variables: int) -> None:
        self.study = study
        self.n_steps = FIXED_STEPS + STEPS_PER_VARIABLE * n_variables
        self._events: list[Event] = []
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "irrflow.web.worker", study],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        with self._process:
            for line in self._process.stdout or ():
                try:
                    self._events.append(storage.from_json(Event, line))
                except ValueError:  # a library's warning, or a crash
                    self._events.append(Event(remark=line.rstrip()))

    @property
    def steps(self) -> list[str]:
        return [event.step for event in self._events if event.step]

    @property
    def is_running(self) -> bool:
        return self._reader.is_alive()

    @property
    def succeeded(self) -> bool:
        return not self.is_running and self._process.returncode == 0

    @property
    def problems(self) -> list[Problem]:
        """Why the run failed. If it was no fault of the input's, all that it said."""
        said = "\n".join(event.remark for event in self._events if event.remark)
        cause = said.replace(str(self.study), "study").strip() or "The run ended early."
        return [one for event in self._events for one in event.problems] or [Problem(cause, "")]

    def wait(self) -> None:
        self._reader.join()

    def stop(self) -> None:
        self._process.kill()
        self.wait()
