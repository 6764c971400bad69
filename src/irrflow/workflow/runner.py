"""Running the Snakemake workflow inside this process, which saves a start-up per rule."""

import io
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import yaml

from irrflow.locations import BUNDLE, CONFIG
from irrflow.model.errors import InputError
from irrflow.settings.file import required_config
from irrflow.workflow import disk, freshness, hooks
from irrflow.workflow.parameters import parameters
from irrflow.workflow.typesetter import typesetter

MOST_CORES = 4


def run(
    study: Path,
    options: Sequence[str],
    say: Callable[[str], None],
    started: Callable[[str], None] | None = None,
    refuse: Callable[[InputError], None] = hooks.say_problems,
) -> None:
    """With ``started`` to show progress, Snakemake's own log appears only if it fails."""
    if not (study / CONFIG).is_file() and not any(
        text.startswith("--configfile") for text in options
    ):
        required_config(study)
    hooks.listener = hooks.Listener(say, started or say, refuse)
    with chdir(study):
        try:
            if options or not _is_up_to_date():
                _snakemake(options, is_quiet=started is not None)
        except OSError as error:
            freshness.withdraw_report()
            freshness.withdraw_final_data()
            raise disk.unwritable(error) from None


def _snakemake(options: Sequence[str], *, is_quiet: bool) -> None:
    typesetter()
    log = io.StringIO()
    with ExitStack() as stack:
        if is_quiet:
            stack.enter_context(redirect_stderr(log))
            stack.enter_context(redirect_stdout(log))
        from snakemake.cli import args_to_api, parse_args

        parser, arguments = parse_args([*options, *_defaults(options)])
        if not options:  # the limit is for clusters, and Snakemake would wait it out at exit
            arguments.max_jobs_per_timespan = None
        succeeded = args_to_api(arguments, parser)
    if not succeeded:
        disk.check_writable()
        hooks.listener.say(log.getvalue())
        raise SystemExit(hooks.BAD_INPUT)
    if not options and hooks.listener.study:
        freshness.seal(hooks.listener.study.fingerprint())


def _is_up_to_date() -> bool:
    """Starting Snakemake takes a second, which a study that has not changed need not wait."""
    hooks.hold_lock()
    return (freshness.RESULTS / "report.pdf").exists() and is_current(Path())


def is_current(study: Path) -> bool:
    """Whether the results are those that the study's present inputs give."""
    try:
        return freshness.has_seal(study) and freshness.is_sealed(
            study, parameters(study).fingerprint()
        )
    except (InputError, OSError):
        return False  # the workflow will say what is wrong, and withdraw the report


def _defaults(options: Sequence[str]) -> list[str]:
    """Spell out the default profile, which spares Snakemake a second parse of its options."""
    profile = yaml.safe_load((BUNDLE / "profiles/default/profile.yaml").read_text())
    given = {text.partition("=")[0] for text in options}
    flags = [
        f"--{key}" if value is True else f"--{key}={value}"
        for key, value in profile.items()
        if f"--{key}" not in given
    ]
    if not any(text.startswith(("-c", "--cores", "-j", "--jobs")) for text in options):
        flags.append(f"--cores={min(os.cpu_count() or 1, MOST_CORES)}")
    return [*flags, f"--snakefile={BUNDLE / 'Snakefile'}", "--workflow-profile=none"]
