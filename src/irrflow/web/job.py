"""One run of the workflow. It changes directory and holds a lock, so it gets its own process."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

# Reading, the subset and the report; then each variable is estimated and flagged.
FIXED_STEPS, STEPS_PER_VARIABLE = 3, 2


class Job:
    def __init__(self, study: Path, n_variables: int) -> None:
        self.study = study
        self.n_steps = FIXED_STEPS + STEPS_PER_VARIABLE * n_variables
        self.steps: list[str] = []
        self._remarks: list[str] = []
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
                    kind, text = json.loads(line)
                except (ValueError, TypeError):  # a library's warning, or a crash
                    kind, text = "remark", line.rstrip()
                (self.steps if kind == "step" else self._remarks).append(text)

    @property
    def is_running(self) -> bool:
        return self._reader.is_alive()

    @property
    def succeeded(self) -> bool:
        return not self.is_running and self._process.returncode == 0

    @property
    def remarks(self) -> str:
        """What the run said besides its steps, such as why it failed."""
        return "\n".join(self._remarks).replace(str(self.study), "study").strip()

    def wait(self) -> None:
        self._reader.join()

    def stop(self) -> None:
        self._process.kill()
        self.wait()
