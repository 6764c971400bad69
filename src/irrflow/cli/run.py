"""``irrflow run``."""

from pathlib import Path
from typing import Annotated

import typer

from irrflow.model.errors import InputError, Problem


def run(
    snakemake_options: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- SNAKEMAKE OPTIONS]", help="Such as -- --dry-run."),
    ] = None,
    study: Annotated[Path, typer.Option(metavar="DIR", help="The study folder.")] = Path(),
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a standard is missed.")
    ] = False,
) -> None:
    """Run the workflow: write the report as PDF, Word and HTML under results/."""
    from irrflow.cli import terminal
    from irrflow.workflow import hooks, runner

    if snakemake_options:
        runner.run(study, snakemake_options, terminal.complain)
    else:
        with terminal.progress("Checking what has changed") as update:
            runner.run(study, [], terminal.complain, update)
    if snakemake_options and strict and not hooks.listener.built_everything():
        cause = "--strict needs a whole run, but these options of Snakemake's make none."
        raise InputError(Problem(cause, "Leave out --strict, or the options that limit the run."))
    results = study / "results"
    if (snakemake_options and not strict) or not (results / "reliability.json").exists():
        return
    from irrflow import storage
    from irrflow.cli.verdicts import show_verdicts
    from irrflow.model.results import StudyResult

    result = storage.load(StudyResult, results / "reliability.json")
    show_verdicts(result)
    reports = [
        str(path)
        for name in ("report.html", "report.pdf", "report.docx", "final_data_wide.csv")
        if (path := results / name).exists()
    ]
    terminal.say(f"\nUp to date: {', '.join(reports)}", "bold")
    if strict and any(variable.misses_a_standard for variable in result.variables):
        raise typer.Exit(1)
