"""The one child process, which sets the PDF.

It loads WeasyPrint while Snakemake starts, and typesets while the other files are written.
It talks over its standard streams, so it ends with its parent even if that is killed.
"""

import atexit
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from irrflow.garbage import collect_rarely
from irrflow.report.pdf import as_pdf, has_pango

KILLED = -9


class Typesetter:
    def __init__(self) -> None:
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert process.stdin and process.stdout
        self._requests, self._answers = process.stdin, process.stdout
        self._has_pango: bool | None = None
        atexit.register(process.communicate)

    def has_pango(self) -> bool:
        if self._has_pango is None:
            self._has_pango = bool(self._answer())
        return self._has_pango

    def pdf(self, manuscript: str, overrides: Path, meanwhile: Callable[[], None]) -> bytes:
        self.has_pango()
        _send(self._requests, (manuscript, overrides.absolute()))
        try:
            meanwhile()
        finally:
            pdf = self._answer()  # also after a failure, or the next request would get this answer
        return pdf

    def _answer(self) -> Any:
        try:
            answer = pickle.load(self._answers)
        except EOFError:
            if self._process.wait() == KILLED:
                raise MemoryError from None
            raise RuntimeError("The typesetter has failed.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer


@cache
def typesetter() -> Typesetter:
    """The first call starts it."""
    return Typesetter()


def _send(stream: IO[bytes], value: object) -> None:
    with suppress(BrokenPipeError):  # the other has ended, which the next read shows
        pickle.dump(value, stream)
        stream.flush()


def _serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    _send(answers, can_typeset := has_pango())
    if can_typeset:
        as_pdf("<p>The first page costs more than later ones.", Path())
    while True:
        try:
            manuscript, overrides = pickle.load(requests)
        except (EOFError, pickle.UnpicklingError):  # the parent has ended
            return
        try:
            _send(answers, as_pdf(manuscript, overrides))
        except (OSError, MemoryError) as error:
            _send(answers, error)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent answers Ctrl-C
    collect_rarely()
    _serve(sys.stdin.buffer, sys.stdout.buffer)
