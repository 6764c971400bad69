"""What the Snakefile needs: the checked config, each rule's parameters, and safe failure."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from irrflow import storage
from irrflow.garbage import collect_rarely
from irrflow.model.errors import InputError, Problem
from irrflow.report.pdf import PANGO_ADVICE
from irrflow.settings.problems import as_text, in_the_config
from irrflow.workflow import disk
from irrflow.workflow.freshness import (
    begin_run,
    discard_unknown_results,
    withdraw_final_data,
    withdraw_incomplete,
    withdraw_report,
)
from irrflow.workflow.parameters import Parameters, parameters
from irrflow.workflow.typesetter import typesetter

BAD_INPUT = 2
_MENDABLE = (InputError, OSError, MemoryError)


def _print(text: str) -> None:
    print(text, file=sys.stderr)


def say_problems(error: InputError) -> None:
    listener.say(as_text(error, in_the_config))


@dataclass
class Listener:
    """Where the rules report. ``irrflow run`` shares their process, and puts its own display here."""

    say: Callable[[str], None] = _print
    started: Callable[[str], None] = _print
    refuse: Callable[[InputError], None] = say_problems
    errors: list[Exception] = field(default_factory=list)
    study: Parameters | None = None
    workflow: Any = None

    def built_everything(self) -> bool:
        """Whether the run that has ended was no dry run, listing or run of only some rules."""
        run = self.workflow
        if run is None or run.execution_settings is None or run.dryrun or run.touch:
            return False
        return any(job.rule.name == "all" for job in run.dag.jobs)


listener = Listener()
_lock = FileLock(".snakemake/irrflow.lock", thread_local=False)


def open_study(workflow: Any) -> tuple[Parameters, bool]:
    """Check the config and wait for other runs in this folder. Also say if a PDF can be made."""
    is_real_run = workflow.is_main_process and not workflow.output_settings.dryrun
    settings = workflow.config_settings
    other_config = Path(settings.configfiles[-1]) if settings.configfiles else None
    try:
        if is_real_run:
            collect_rarely()
            hold_lock()
            discard_unknown_results()
            withdraw_incomplete()
        study = parameters(Path(), other_config, dict(settings.config))
        can_typeset = typesetter().has_pango()
    except _MENDABLE as error:
        if is_real_run:
            withdraw_report()
            withdraw_final_data()
        listener.refuse(_explained(error))
        raise SystemExit(BAD_INPUT) from None
    if workflow.is_main_process and not can_typeset:
        listener.say(PANGO_ADVICE)
    listener.study, listener.workflow = study, workflow
    return study, can_typeset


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
    withdraw_final_data()
    if listener.errors:
        problems = (problem for error in listener.errors for problem in _explained(error).problems)
        listener.refuse(InputError(*problems))
        raise SystemExit(BAD_INPUT)


class StepFailed(Exception):
    """Carries the message to the log of a job that runs in a process of its own."""


@contextmanager
def step(description: str, log: Any) -> Iterator[None]:
    """Run a rule's body. Bad input and a failing disk give a message, not a traceback."""
    listener.started(description)
    try:
        storage.write(log[0], f"{description}\n")
        yield
        storage.write(log[0], f"{description}: done\n")
    except _MENDABLE as error:
        listener.errors.append(error)
        with suppress(OSError):
            storage.write(log[0], f"{description}: failed\n{_explained(error)}\n")
        raise StepFailed(f"\n{_explained(error)}\n") from None


def _explained(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError):
        return disk.unwritable(error)
    cause = "The work was stopped for lack of memory."
    return InputError(Problem(cause, "Run again; for large files, close other programs first."))


def withdraw_outdated(workflow: Any) -> None:
    """Remove at once a report that this run will replace, so that a kill cannot leave it behind."""
    begin_run()
    to_run = {job.rule.name for job in workflow.dag.needrun_jobs()}
    if "settle" in to_run:
        withdraw_final_data()
    if to_run - {"all", "report"}:
        withdraw_report()
