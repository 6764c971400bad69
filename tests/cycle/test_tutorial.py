"""The lab's tutorial, run as printed, and what must survive them."""

import csv
import os
import re
import runpy
import shutil
import subprocess

import openpyxl
import pytest
from commands import command, edit, program_line, results
from pypdf import PdfReader
from support import ROOT, needs_pango
from tutorials import follow

pytestmark = pytest.mark.slow
EXAMPLE = ROOT / "examples/lab"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return follow("certify-coders.md", tmp_path_factory.mktemp("tutorial"))


def test_the_examples_files_are_those_that_its_script_simulates(tmp_path):
    def contents(folder):
        return {
            path.relative_to(folder): list(openpyxl.load_workbook(path)["Ratings"].values)
            if path.suffix == ".xlsx"
            else path.read_text("utf-8")
            for path in folder.glob("config/*/*")
        }

    (tmp_path / "config").mkdir()
    shutil.copy(EXAMPLE / "config/config.yaml", tmp_path / "config")
    runpy.run_path(shutil.copy(EXAMPLE / "simulate.py", tmp_path), run_name="__main__")

    assert contents(tmp_path) == contents(EXAMPLE)


@pytest.fixture
def lab(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "lab")


def typed_by_people(lab):
    folders = ("sheets", "records", "certification")
    return {
        path.relative_to(lab): path.read_bytes()
        for folder in folders
        for path in (lab / folder).rglob("[!.]*.*")
    }


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "sentence",
    [
        "Three coders independently rated 144 of the 720 clips (20%), selected at random from the work of each first coder.",
        "All coders were certified against a master key on 40 training clips, with a criterion of κ ≥ .60; one took more than one test.",
        "was monitored over six periods; drift was detected for Coder C from week 5 onward.",
        "disagreements were then settled by discussion; reliability was computed on the ratings as they stood before.",
    ],
)
def test_the_method_text_tells_the_story(finished, sentence):
    assert sentence in (finished / "results/fragments/method.md").read_text("utf-8")


def test_the_drifting_coder_is_caught_with_the_items_to_recode(finished):
    (finding,) = [
        one for one in results(finished)["variables"][0]["findings"] if one["kind"] == "drift"
    ]

    assert finding["raters"] == ["coder_3"]
    assert {f"C3{week}{number:02}" for week in (5, 6) for number in range(40)} <= set(
        finding["items"]
    )
    assert all(item[2] in "56" for item in finding["items"])


@needs_pango
def test_those_who_passed_have_a_one_page_certificate_and_the_manuscript_names_no_one(finished):
    certificates = sorted((finished / "certification").glob("*.pdf"))
    manuscript = "".join(
        page.extract_text() for page in PdfReader(finished / "results/report.pdf").pages
    )

    assert [path.name[:17] for path in certificates] == [
        "coder_1_attempt_1",
        "coder_2_attempt_2",
        "coder_3_attempt_1",
    ]
    assert [len(PdfReader(path).pages) for path in certificates] == [1, 1, 1]
    assert "Certification Against the Master Key" in manuscript
    assert not re.search(r"coder_\d|C\d{4}|test_", manuscript)


def test_sheets_are_blind_shuffled_even_and_never_a_coders_own(finished):
    for number in "123":
        sheet = openpyxl.load_workbook(finished / f"sheets/draw_1_coder_{number}.xlsx")["Ratings"]
        header, *body = sheet.values
        clips = [row[0] for row in body]

        assert header == ("Item id", "Coder name", "week", "tone", "Notes")
        assert len(clips) == 48
        assert clips != sorted(clips)
        assert not [clip for clip in clips if clip[1] == number]
        assert sheet.data_validations.dataValidation[0].type == "list"


def test_the_final_data_give_every_clip_a_value_and_its_origin(finished):
    final = rows(finished / "results/final_data.csv")
    disagreed = {row["item"] for row in rows(finished / "results/tables/disagreements.csv")}

    assert len(final) == 720
    assert all(row["value"] for row in final)
    assert sum(row["origin"] == "single rating" for row in final) == 720 - 144
    assert {row["item"] for row in final if row["origin"] == "consensus"} == disagreed


def test_nothing_typed_is_lost_by_reruns_or_by_deleting_results(lab):
    before, estimates = typed_by_people(lab), results(lab)["variables"][0]["estimates"]

    shutil.rmtree(lab / "results")
    command("run", "--", "--forceall", cwd=lab)
    assert "No new items" in command("sample", "--seed", "99", cwd=lab).stdout
    command("consensus", cwd=lab)
    assert (
        "already scored"
        in command(
            "certify", "config/test_2/coder_2.csv", "--key", "config/master/test_2.csv", cwd=lab
        ).stdout
    )

    assert typed_by_people(lab) == before
    assert results(lab)["variables"][0]["estimates"] == estimates


def test_two_top_ups_at_once_make_one_draw_and_disturb_nothing(lab):
    before = typed_by_people(lab)
    with (lab / "config/data/coder_1.csv").open("a") as export:
        export.writelines(f"C17{number:02},week 7,neutral\n" for number in range(50))

    with subprocess.Popen([*program_line(), "sample"], cwd=lab, stdout=subprocess.DEVNULL) as other:
        command("sample", cwd=lab)
    command("run", cwd=lab)

    assert other.returncode == 0
    assert before.items() <= typed_by_people(lab).items()
    assert len(list((lab / "records/draws").glob("*.json"))) == 2
    assert len(results(lab)["sample"]["draw"]["uncoded"]) == 10
    assert "Of the 154 clips drawn, 10 had not yet been rated twice." in (
        lab / "results/fragments/method.md"
    ).read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="the kill is a POSIX signal")
def test_a_kill_in_mid_write_leaves_no_half_file_and_the_next_command_finishes_the_job(
    lab, tmp_path
):
    with (lab / "config/data/coder_1.csv").open("a") as export:
        export.writelines(f"C17{number:02},week 7,neutral\n" for number in range(50))
    before = typed_by_people(lab)
    # The second flush to disk is that of the first new sheet, after the draw's record.
    (tmp_path / "sitecustomize.py").write_text(
        "import os\ncalls = []\nos.fsync = lambda fd: calls.append(fd) or (len(calls) == 2 and os.kill(os.getpid(), 9))\n"
    )
    search_path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])

    command("sample", cwd=lab, status=-9, env=os.environ | {"PYTHONPATH": search_path})
    assert [path.name for path in typed_by_people(lab).keys() - before.keys()] == ["00002.json"]
    command("sample", cwd=lab)

    assert (
        sum(
            openpyxl.load_workbook(path)["Ratings"].max_row - 1
            for path in (lab / "sheets").glob("draw_2_*.xlsx")
        )
        == 10
    )


def test_training_items_stay_out_and_an_uncertified_coder_is_flagged(lab):
    (lab / "config/data/coder_4.csv").write_text(
        "clip,week,tone\ntest_1_0,week 1,neutral\nC1100,week 1,neutral\n"
    )
    with (lab / "config/data/coder_1.csv").open("a") as export:
        export.write("test_1_0,week 1,neutral\n")

    command("run", cwd=lab)

    (tone,) = results(lab)["variables"]
    assert {"text": "left out as a training item", "count": 2} in tone["notes"]
    assert [one["raters"] for one in tone["findings"] if one["kind"] == "uncertified"] == [
        ["coder_4"]
    ]
    assert "Three of the four coders were certified" in (
        lab / "results/fragments/method.md"
    ).read_text("utf-8")


def test_periods_too_small_to_test_are_not_called_free_of_drift(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text(
        "files: [data.csv]\nitem: item\nrater: coder\nvariables: {a: {level: nominal}}\n"
        "drift: {by: week}\n"
    )
    rows = (
        f"{n},{coder},{1 + (n >= 30)},{'xy'[(n + (n >= 30 and coder == 'Ben')) % 2]}\n"
        for n in range(37)
        for coder in ("Ana", "Ben")
    )
    (tmp_path / "data.csv").write_text("item,coder,week,a\n" + "".join(rows))

    command("run", cwd=tmp_path)

    assert "too few ratings to test" in (tmp_path / "results/fragments/method.md").read_text(
        "utf-8"
    )


def test_a_mistyped_decision_is_refused_with_its_row(lab):
    book = openpyxl.load_workbook(lab / "sheets/consensus_1.xlsx")
    book["Ratings"]["D3"] = "nuetral"
    book.save(lab / "sheets/consensus_1.xlsx")

    message = command("consensus", cwd=lab, status=2).stderr

    assert 'row 3, column "Decision": "nuetral" is not in the codebook' in message


def test_a_record_from_a_newer_version_is_refused_and_kept(lab):
    edit(lab / "records/draws/00001.json", '"format": 1', '"format": 2')

    assert "A newer irrflow wrote this record" in command("run", cwd=lab, status=2).stderr
