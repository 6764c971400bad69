"""``irrflow init``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from irrflow.cli.options import as_config, with_options
from irrflow.locations import CONFIG
from irrflow.model.errors import InputError, Problem
from irrflow.settings.options import TOP_LEVEL, as_command


@with_options(*TOP_LEVEL)
def init(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="The coders' exports.")
    ] = None,
    study: Annotated[Path, typer.Option(metavar="DIR", help="The study folder.")] = Path(),
    example: Annotated[
        bool,
        typer.Option(
            "--example",
            help="Lay out a simulated study: play (the default), lab, repeats, models or rubric, "
            "named in place of FILE.",
        ),
    ] = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Inspect the files and write a short config/config.yaml. Never overwrites."""
    from irrflow.cli import summary, terminal
    from irrflow.cli.questions import asking
    from irrflow.pipeline import scaffold
    from irrflow.pipeline.examples import first_step, write_example
    from irrflow.pipeline.ingest import ingest
    from irrflow.readers.files import expand

    names = files or []
    if (len(names) > 1 or settings) if example else not names:
        cause = "init takes either the coders' files or --example."
        raise InputError(Problem(cause, "Try: irrflow init ratings.csv"))
    if example:
        write_example(study, *names)
        terminal.say("The example is simulated. Its config says what it shows.")
        step = first_step(study, *names)
    else:
        scaffold.check_free(study)
        paths = expand(names, Path())
        config, intake = asking(
            as_config(settings), lambda given: ingest(paths, given).with_levels()
        )
        summary.show_intake(intake)
        summary.show_variables(intake)
        scaffold.write_config(study, paths, config, intake)
        step = ["run"]
    then = as_command(step if study == Path() else [*step, "--study", str(study)])
    advice = f"\nWrote {study / CONFIG}. Look it over, then: irrflow {then}"
    terminal.say_command(advice, "bold")
