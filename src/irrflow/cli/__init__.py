"""The command-line door. Only the command that is run is loaded, and it imports its work late."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from irrflow import __version__
from irrflow.model.errors import InputError, Problem

COMMANDS = ("check", "init", "run", "plan", "certify", "sample", "consensus", "table", "serve")


def application(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(irrflow)
    for name in commands:
        app.command()(getattr(import_module(f"irrflow.cli.{name}"), name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"irrflow {__version__}")
        raise typer.Exit


def irrflow(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Inter-rater reliability, from coders' exports to an APA report.

    Try it: irrflow init --example --study demo, then irrflow run --study demo.
    Exit status: 0 done; 1 a standard was missed (--strict); 2 bad input or config.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        application([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)()
    except InputError as error:
        _refuse(error)
    except SystemExit as ending:
        if ending.code == 2 and "--json" in sys.argv:  # the library has said what, on stderr
            from irrflow.cli import questions

            problem = Problem("An option is unknown, missing or wrong.", "See --help.")
            print(questions.as_json(InputError(problem)))
        raise
    except OSError as error:
        mend = "Check that the place exists, has room, and that you may use it."
        file = error.filename and str(error.filename)
        _refuse(InputError(Problem(f"{error.strerror}.", mend, file)))


def _refuse(error: InputError) -> None:
    from irrflow.cli import questions, terminal
    from irrflow.settings import problems

    takes_settings = {"check", "init", "certify"} & set(sys.argv[1:2])
    typed = problems.on_the_command_line if takes_settings else problems.in_the_config
    terminal.complain(problems.as_text(error, typed))
    if "--json" in sys.argv:
        print(questions.as_json(error))
    sys.exit(2)
