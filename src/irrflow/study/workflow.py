"""What the Snakefile needs: the checked config, each rule's parameters, and safe failure."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from filelock import FileLock, Timeout

from irrflow.model.errors import InputError, Problem
from irrflow.report.pdf import PANGO_ADVICE
from irrflow.study import workers
from irrflow.study.freshness import begin_run, discard_unknown_results, withdraw_report

BAD_INPUT = 2


def _print(text: str) -> None:
    print(text, file=sys.stderr)


@dataclass
class Listener:
    """Where the rules report. ``irrflow run`` shares their process, and puts its own display here."""

    say: Callable[[str], None] = _print
    started: Callable[[str], None] = _print
    errors: list[InputError] = field(default_factory=list)
    study: "Study | None" = None


listener = Listener()
_lock = FileLock(".snakemake/irrflow.lock", thread_local=False)


@dataclass(frozen=True)
class Study:
    """The rules' parameters. ``names``, ``analysis`` and ``criteria`` are by the variable's slug."""

    names: dict[str, str]
    ingest: dict[str, Any]
    sampling: dict[str, Any]
    analysis: dict[str, dict[str, Any]]
    n_watched: int
    criteria: dict[str, dict[str, Any]]
    roster: str
    tolerances: dict[str, float | None]
    decisions: str | None
    reporting: dict[str, Any]
    templates: str
    code: str
    rules: str

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()


def open_study(workflow: Any) -> Study:
    """Check the config before any rule uses it, and wait for other runs in this folder."""
    is_real_run = workflow.is_main_process and not workflow.output_settings.dryrun
    if is_real_run:
        workers.start()
        hold_lock()
        discard_unknown_results()
    settings = workflow.config_settings
    other_config = Path(settings.configfiles[-1]) if settings.configfiles else None
    try:
        listener.study = study = workers.steps.parameters(other_config, dict(settings.config))
    except InputError as error:
        if is_real_run:
            withdraw_report()
        listener.say(str(error))
        raise SystemExit(BAD_INPUT) from None
    return study


def named(files: Any) -> SimpleNamespace:
    """Return a rule's inputs or outputs as plain paths, which can pass to another process."""
    return SimpleNamespace(
        **{
            name: str(paths) if isinstance(paths, str) else list(map(str, paths))
            for name, paths in files.items()
        }
    )


def hold_lock() -> None:
    """The system drops this lock when a run is killed, which Snakemake's own would outlive."""
    try:
        _lock.acquire(blocking=False)
    except Timeout:
        listener.say("Waiting for another run in this folder to finish.")
        _lock.acquire()


def end_in_failure() -> None:
    """Say last, below Snakemake's log, what the user can mend."""
    withdraw_report()
    if listener.errors:
        listener.say(
            str(InputError(*(problem for error in listener.errors for problem in error.problems)))
        )
        raise SystemExit(BAD_INPUT)


def pdf_is_possible() -> bool:
    """Without Pango the other outputs are still made."""
    if workers.typesetter.has_pango():
        return True
    listener.say(PANGO_ADVICE)
    return False


class StepFailed(Exception):
    """Carries the message to the log of a job that runs in a process of its own."""


@contextmanager
def step(description: str) -> Iterator[None]:
    """Run a rule's body. Bad input and a failing disk give a message, not a traceback."""
    listener.started(description)
    try:
        yield
    except (InputError, OSError, MemoryError, BrokenExecutor) as error:
        listener.errors.append(explained := _explained(error))
        raise StepFailed(f"\n{explained}\n") from None


def _explained(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError):
        mend = "Free some space, or close the file in other programs, and run again."
        return InputError(Problem(f"The results cannot be written: {error.strerror}.", mend))
    cause = "The work was stopped, by you or for lack of memory."
    return InputError(Problem(cause, "Run again; for large files, close other programs first."))


def withdraw_outdated(workflow: Any) -> None:
    """Remove at once a report that this run will replace, so that a kill cannot leave it behind."""
    begin_run()
    if any(
        job.rule.name not in ("all", "report", "report_pdf") for job in workflow.dag.needrun_jobs()
    ):
        withdraw_report()
