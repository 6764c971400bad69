"""Serving the page on loopback until it is stopped."""

import logging
import signal
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from waitress.server import create_server

from irrflow.model.errors import InputError, Problem
from irrflow.settings.options import named_by
from irrflow.web.app import MOST_REQUEST_BYTES, create_app
from irrflow.web.studies import Studies
from irrflow.web.titles import control_name

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765


def serve_page(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    if not folder.is_dir():
        raise InputError(Problem("There is no such folder.", "Make it first.", str(folder)))
    # Closing the terminal must end a run just as Ctrl+C does.
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with (
        suppress(KeyboardInterrupt),
        named_by(control_name),
        _listen(port) as listener,
        closing(Studies(folder)) as studies,
    ):
        port = listener.getsockname()[1]
        server = create_server(
            create_app(studies, port),
            sockets=[listener],
            threads=6,
            max_request_body_size=MOST_REQUEST_BYTES,
            ident="irrflow",
        )
        announce(f"http://{LOOPBACK}:{port}/")
        server.run()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError:
        cause = f"Port {port} is in use, or is not open to this user."
        raise InputError(Problem(cause, "Choose another with --port, or leave it out.")) from None
