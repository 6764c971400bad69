"""The options and settings that the manual shows are ones that irrflow takes."""

import re

import pytest
import yaml
from support import ROOT
from typer.main import get_command

from irrflow.cli import application
from irrflow.settings.file import load_config

# The page on speed passes options on to Snakemake.
PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if page.name != "speed.md"]
OF_THE_BENCHMARKS = {"--effort"}
REQUIRED = {"files": "files: ratings.csv\n", "variables": "variables: [tone]\n"}
CONFIGS = {
    f"{page.stem}-{number}": block
    for page in PAGES
    for number, block in enumerate(re.findall(r"(?s)```yaml\n(.*?)```", page.read_text("utf-8")))
}


def test_every_option_exists():
    commands = get_command(application()).commands.values()
    known = {name for command in commands for one in command.params for name in one.opts}
    shown = {
        option
        for page in PAGES
        for option in re.findall(r"--[a-z][a-z-]*", page.read_text("utf-8"))
    }

    assert shown - known == OF_THE_BENCHMARKS


@pytest.mark.parametrize("name", CONFIGS)
def test_every_config_is_accepted(name, tmp_path):
    given = yaml.safe_load(CONFIGS[name])
    rest = "".join(line for key, line in REQUIRED.items() if key not in given)
    (tmp_path / "config.yaml").write_text(rest + CONFIGS[name], encoding="utf-8")

    assert given.keys() <= load_config(tmp_path / "config.yaml", "config.yaml").model_fields_set
