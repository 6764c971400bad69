"""The examples in docs/files.md, run as a reader would run them."""

import json
import re
import shlex

import pytest
from support import ROOT
from typer.testing import CliRunner

from irrflow.cli import application
from irrflow.readers.read import read
from irrflow.settings.file import load_config

PAGE = (ROOT / "docs/files.md").read_text(encoding="utf-8")
LAYOUTS = dict(re.findall(r"(?ms)^## (.+?)\n(.+?)(?=^##|\Z)", PAGE))


def block(section, language):
    return re.search(rf"(?s)```{language}\n(.+?)```", section)[1]


def write_pictures(section, folder):
    for name, picture in re.findall(r"(?ms)^`(\S+)`\n\n(.+?)\n\n", section):
        lines = (line for line in picture.splitlines() if not line.startswith(("```", "|-")))
        rows = (line.strip("|").replace("|", ",") + "\n" for line in lines)
        (folder / name).write_text("".join(rows), encoding="utf-8")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_command_and_config_read_three_items_by_two_raters(layout, tmp_path, monkeypatch):
    section = LAYOUTS[layout]
    monkeypatch.chdir(tmp_path)
    write_pictures(section, tmp_path)
    (tmp_path / "config.yaml").write_text(block(section, "yaml"), encoding="utf-8")

    run = CliRunner().invoke(
        application(), [*shlex.split(block(section, "sh"))[1:], "--json"], catch_exceptions=False
    )
    config = load_config(tmp_path / "config.yaml", "config.yaml")
    configured = read({name: tmp_path / name for name in config.files}, config).settled()

    checked = json.loads(run.stdout)["variables"]
    assert {(one["n_items"], one["n_raters"], one["n_ratings"]) for one in checked} == {(3, 2, 6)}
    assert [len(ratings.first_readings().value) for ratings in configured] == [6] * len(checked)
