import io
import signal
import socket
from urllib.parse import urlsplit

import pytest
from commands import command
from markupsafe import Markup
from playwright.sync_api import expect

from irrflow.web import workspace
from irrflow.web.job import Job
from irrflow.web.workspace import safe_name

RATINGS = b"id,Ana,Ben\n1,yes,yes\n2,no,no\n3,yes,no\n4,no,no\n"


@pytest.fixture
def tab(client):
    return f"/tabs/{client.post('/tabs').json['token']}"


def upload(client, tab, *names):
    files = [(io.BytesIO(RATINGS), name) for name in names]
    return client.post(f"{tab}/files", data={"files": files}).json


def uploads(folder):
    return sorted(path.name for path in folder.rglob("*.csv"))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "127.0.0.1", "Origin": "http://127.0.0.1"}, 200),
        ({"Host": "other.invalid"}, 403),
        ({"Host": "localhost:81"}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_pages_own_host_and_origin_are_answered(client, headers, status):
    assert client.post("/tabs", headers=headers).status_code == status


def test_the_page_allows_no_inline_or_outside_code(client):
    policy = client.get("/").headers["Content-Security-Policy"]

    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("given", "saved"),
    [
        ("Zoë Müller.CSV", "Zoë Müller.csv"),
        ("../../Ana.csv", "Ana.csv"),
        ("C:\\coding\\李.xlsx", "李.xlsx"),
        ("Ana {1} [final].csv", "Ana _1_ _final_.csv"),
        (".csv", "ratings.csv"),
        ("ana.EAF", "ana.eaf"),
        ("con.csv", "_con.csv"),
        ("é" * 300 + ".csv", "é" * 90 + ".csv"),
    ],
    ids=range(8),
)
def test_a_name_keeps_its_stem_and_loses_its_folder(given, saved):
    assert safe_name(given) == saved


def test_a_drop_is_taken_whole_or_not_at_all(client, tab, workspaces, monkeypatch):
    monkeypatch.setattr(workspace, "MOST_BYTES", 2 * len(RATINGS))

    assert "Two files have this name" in upload(client, tab, "a/Ana.csv", "b/ana.csv")["error"]
    assert "takes up to" in upload(client, tab, "a.csv", "b.csv", "c.csv")["error"]
    assert uploads(workspaces.root) == []
    assert upload(client, tab, "a.csv", "b.csv") == upload(client, tab, "b.csv") == {}
    assert "takes up to" in upload(client, tab, "c.csv")["error"]
    assert uploads(workspaces.root) == ["a.csv", "b.csv"]


@pytest.mark.parametrize(
    "settings",
    [{"files": ["x.csv"]}, {"sample": {"items": "x.csv"}}, {"drift": {"by": "id", "key": "x.csv"}}],
)
def test_no_setting_can_name_a_file(client, tab, settings):
    upload(client, tab, "a.csv")

    assert "takes no paths" in client.post(f"{tab}/run", json={"settings": settings}).json["error"]


def test_requests_that_the_page_never_makes_are_refused(client, tab):
    assert client.post("/calculate", json={"cells": 3}).status_code == 400
    assert client.post("/calculate", data=b" " * 2_000_000).status_code == 413
    assert client.get(f"{tab}/report.pdf").status_code == 404
    assert "files are gone" in client.post("/tabs/unknown/preview", json={}).json["error"]


def test_an_idle_tab_is_cleared_when_another_opens(client, tab, workspaces, monkeypatch):
    upload(client, tab, "a.csv")
    monkeypatch.setattr(workspace, "IDLE_SECONDS", -1)

    client.post("/tabs")

    assert uploads(workspaces.root) == []


@pytest.mark.parametrize("name", ["a.csv", "Reading group.csv"])
def test_a_failed_run_gives_the_commands_own_message(tmp_path, name):
    (tmp_path / "config").mkdir()
    (tmp_path / name).write_bytes(RATINGS)
    (tmp_path / "config/config.yaml").write_text(
        f"files: {name}\nrater_columns: [Ana, Ben]\n"
        "variables: {rating: {categories: [yes, maybe]}}"
    )

    job = Job(tmp_path, 1)
    job.wait()

    assert not job.succeeded
    assert job.remarks.startswith(f"{name}, row")
    assert job.steps == ["Reading the exports"]
    assert '"no" is not in the codebook' in job.remarks


def test_uploads_go_with_their_tab_and_with_the_server(served, visit, tmp_path):
    with served(tmp_path) as (process, address):
        kept, left = visit(address), visit(address)
        for page, name in ((kept, "kept.csv"), (left, "left.csv")):
            page.set_input_files(
                "#picker", {"name": name, "mimeType": "text/csv", "buffer": RATINGS}
            )
            expect(page.locator("#uploads")).to_contain_text(name)
        assert uploads(tmp_path) == ["kept.csv", "left.csv"]

        left.reload()
        for _ in range(400):
            if any(tmp_path.glob("*/*/data/left.csv")):
                left.wait_for_timeout(50)
        assert uploads(tmp_path) == ["kept.csv"]

        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    assert list(tmp_path.iterdir()) == []


def test_the_address_is_loopback_and_a_taken_port_is_explained(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command("serve", "--no-browser", "--port", taken.getsockname()[1], status=2)

    assert "is in use" in done.stderr


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("cells", ["9 0 0 0", "1 0 0 0", "0 1 0 0", "0 5 5 0", "5 0 0 5"])
def test_the_page_words_a_degenerate_table_as_the_command_does(client, cells, ordered):
    typed = {"cells": [cells.split()[:2], cells.split()[2:]], "ordered": ordered}

    answer = client.post("/calculate", json=typed).json

    assert answer["text"].splitlines()[0] in Markup(answer["html"]).striptags()
