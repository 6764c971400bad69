import re
import subprocess
from contextlib import closing, contextmanager

import pytest
from commands import program_line
from playwright.sync_api import expect
from web.lab import Lab

from irrflow.settings.options import named_by
from irrflow.web.app import create_app
from irrflow.web.studies import Studies
from irrflow.web.titles import control_name

expect.set_options(timeout=30_000)  # a busy machine is slow, not wrong


@contextmanager
def _served(folder, port=0):
    process = subprocess.Popen(
        [*program_line(), "serve", "--port", str(port), "--no-browser"],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        cwd=folder,
    )
    with process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


@pytest.fixture
def served():
    return _served


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with _served(tmp_path_factory.mktemp("studies")) as where:
        yield where


@pytest.fixture
def client(tmp_path):
    """The application without a socket. Its host is plain localhost, which is port 80."""
    with named_by(control_name), closing(Studies(tmp_path)) as studies:
        yield create_app(studies, 80).test_client()


@pytest.fixture
def lab(client, tmp_path):
    client.post("/start", data={"name": "lab"})
    return Lab(client, tmp_path / "lab")
