"""``irrflow check``."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from irrflow.cli.options import as_config, with_reading_options
from irrflow.model.memory import reuse_freed_memory


@with_reading_options
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The coders' exports.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Print estimates, flags and the APA sentence. Needs no config and writes nothing."""
    from irrflow.cli import summary, terminal
    from irrflow.cli.reading import read_with_levels
    from irrflow.readers.options import Reading
    from irrflow.study.analysis import analyse_study
    from irrflow.study.files import expand
    from irrflow.study.store import to_json

    reuse_freed_memory()
    config, levels = as_config(settings)
    with terminal.progress("Reading the files") as update:
        intake = read_with_levels(
            expand(files, Path()), Reading.model_validate(config.reading()), levels
        )
        update("Estimating")
        result = analyse_study(intake, config)
    if as_json:
        sys.stdout.write(to_json(result, indent=1).decode())
        return
    summary.show_intake(intake)
    for variable in result.variables:
        summary.show_result(variable)
    summary.show_sample(result)
