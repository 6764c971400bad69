import json
import socket
from urllib.parse import urlsplit

import pytest
from commands import command
from markupsafe import Markup

from irrflow.web import uploads
from irrflow.web.job import Job
from irrflow.web.uploads import safe_name

RATINGS = b"id,Ana,Ben\n1,yes,yes\n2,no,no\n3,yes,no\n4,no,no\n"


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
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/start", headers=headers, data={"name": ""}).status_code == status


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


def test_a_drop_is_taken_whole_or_not_at_all(lab, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_BYTES", 2 * len(RATINGS))

    assert "does not read this kind" in lab.drop({"a.csv": RATINGS, "notes.docx": "x"})
    assert "takes up to" in lab.drop(dict.fromkeys(("a.csv", "b.csv", "c.csv"), RATINGS))
    assert list(lab.folder.rglob("*.csv")) == []


@pytest.mark.parametrize(
    ("place", "text"),
    [
        (("sample", "items"), "x.csv"),
        (("drift", "key"), "x.csv"),
        (("reference",), "../x.csv"),
        (("reference",), "data/../../x.csv"),
        (("reference",), "/x.csv"),
        (("reference",), "~/x.csv"),
        (("reference",), "C:x.csv"),
        (("reference",), "..\\x.csv"),
    ],
)
def test_no_field_can_name_a_file_outside_the_study(lab, place, text):
    before = (lab.folder / "config/config.yaml").read_bytes()

    assert "takes no paths" in lab.set(*place, to=text)
    assert (lab.folder / "config/config.yaml").read_bytes() == before


@pytest.mark.parametrize(
    "settings",
    [
        {"files": ["x.csv"]},
        {"file": "x.csv"},
        {"sample.items": "../x.csv"},
        {"Reference": "/x.csv"},
    ],
)
def test_no_answer_can_name_one_either(lab, settings):
    choice = json.dumps({"label": "", "settings": settings})

    assert "takes no paths" in lab.post("answer", choice=choice)
    assert "takes no paths" in lab.post("raters", way=json.dumps(settings))


def test_a_study_is_started_within_the_folder_and_replaces_nothing(client, tmp_path):
    for name in ("../up", "Mine"):
        assert client.post("/start", data={"name": name}).status_code == 303

    assert "already" in client.post("/start", data={"name": "mine"}).text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Mine", "_up"]


def test_requests_that_the_page_never_makes_are_refused(client, lab):
    assert client.post("/calculate", json={"cells": 3}).status_code == 400
    assert client.post("/calculate", data=b" " * 2_000_000).status_code == 413
    assert "not one that the page makes" in lab.set("files", to="x.csv")
    for path in ("../", "other/", "lab/results/report.pdf", "lab/sheets/..\\config\\config.yaml"):
        assert client.get(f"/studies/{path}").status_code == 404


@pytest.mark.slow
def test_a_failed_run_gives_the_commands_own_message(tmp_path):
    name = "Reading group.csv"
    (tmp_path / "config").mkdir()
    (tmp_path / name).write_bytes(RATINGS)
    (tmp_path / "config/config.yaml").write_text(
        f"files: {name}\nrater_columns: [Ana, Ben]\n"
        "variables: {rating: {categories: [yes, maybe]}}",
        "utf-8",
    )

    job = Job(tmp_path, 1)
    job.wait()

    assert not job.succeeded
    (problem,) = job.problems
    assert problem.located.startswith(f"{name}, row")
    assert job.steps == ["Reading the exports"]
    assert '"no" is not in the codebook' in problem.cause


@pytest.mark.slow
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
