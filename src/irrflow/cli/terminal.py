"""Printing. Users' text is never read as markup, and cannot send the terminal commands."""

import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
PATIENCE_SECONDS = 2
MOST_FINDINGS = 8


def _console(*, stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    return Console(
        file=stream,
        markup=False,
        highlight=False,
        emoji=False,
        width=None if stream.isatty() else 200,
    )


out, err = _console(stderr=False), _console(stderr=True)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def safe(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(text: str = "", style: str | None = None, indent: int = 0) -> None:
    if indent and out.is_terminal:
        out.print(Padding(safe(text), (0, 0, 0, indent), expand=False), style=style)
    else:
        out.print(" " * indent + safe(text), style=style, soft_wrap=not out.is_terminal)


def say_command(text: str, style: str) -> None:
    """Leave the wrapping to the terminal, since a line break spoils a command for pasting."""
    out.print(safe(text), style=style, soft_wrap=True)


def say_more(n_hidden: int, where: str = "(see --json, or the report)") -> None:
    if n_hidden > 0:
        say(f"... and {n_hidden:,} more {where}.", "dim", 2)


def complain(text: str) -> None:
    err.print(safe(text), soft_wrap=True)


def table(header: Sequence[str], rows: Sequence[Sequence[str]], bold_first: bool = False) -> None:
    grid = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    for name in header:
        grid.add_column(name, overflow="fold")
    for number, row in enumerate(rows):
        grid.add_row(*map(safe, row), style="bold" if bold_first and number == 0 else None)
    out.print(grid)


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """Show what is being done: as a spinner or, in a log, as lines once the work proves long."""
    if err.is_terminal:
        from rich.text import Text

        with err.status(Text(safe(first))) as status:
            yield lambda text: status.update(Text(safe(text)))
        return
    current, is_long = [first], threading.Event()

    def update(text: str) -> None:
        current[0] = text
        if is_long.is_set():
            complain(text)

    def proves_long() -> None:
        is_long.set()
        complain(current[0])

    timer = threading.Timer(PATIENCE_SECONDS, proves_long)
    timer.start()
    try:
        yield update
    finally:
        timer.cancel()
