"""The tutorials give what they say. The lab's is followed in tests/cycle/test_tutorial.py."""

import shlex

from commands import command, results
from tutorials import follow

from irrflow.pipeline.examples import examples


def flagged(study):
    return {
        (variable["name"], finding["category"], *finding["raters"])
        for variable in results(study)["variables"]
        for finding in variable["findings"]
    }


def test_first_report(tmp_path):
    follow("first-report.md", tmp_path)

    assert flagged(tmp_path / "mine") == {("play", "parallel"), ("warmth", None, "coder_3")}


def test_repeated_readings(tmp_path):
    follow("repeated-readings.md", tmp_path)

    assert ("size", None, "reader4") in flagged(tmp_path / "lesions")


def test_model_as_coder(tmp_path):
    follow("model-as-coder.md", tmp_path)


def test_the_lab_example_suggests_a_step_that_it_is_ready_for(tmp_path):
    said = command("init", "--example", "lab", "--study", "my lab", cwd=tmp_path).stdout
    step = shlex.split(said.partition("then: irrflow ")[2])

    assert "coder_1: Passed" in command(*step, cwd=tmp_path, status=1).stdout
    assert list((tmp_path / "my lab/certification").glob("coder_1*"))


def test_the_help_names_each_example():
    about = command("init", "--help").stdout.partition("--example")[2].partition("--")[0]

    assert [name for name in examples() if name not in about] == []
