"""Trainees' files as they come, and what must never help a trainee."""

import json

import openpyxl
import pytest
from commands import command, results
from typer.testing import CliRunner

from irrflow.cli import application

KEY = {f"T{number:02}": "xy"[number % 2] for number in range(30)}
OPPOSITE = {"x": "y", "y": "x"}


def write(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def verdicts(folder, *arguments, status=0):
    shown = command("certify", *arguments, "--key", "key.csv", "--json", cwd=folder, status=status)
    return {one["coder"]: one for one in json.loads(shown.stdout)["coders"]}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "key.csv", "item,code", KEY.items())
    return tmp_path


@pytest.fixture
def study(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text(
        "files: [data.csv]\nitem: item\nrater: coder\nloose_ids: true\n"
        "variables: {a: {level: nominal}, b: {level: nominal}}\n"
    )
    write(tmp_path / "key.csv", "item,a,b", ((item, code, code) for item, code in KEY.items()))
    ids = [f"t{number}" for number in range(30)] + [f"s{number}" for number in range(40)]
    rows = (
        (item, coder, *["xy"[n % 2]] * 2) for n, item in enumerate(ids) for coder in ("Ana", "Ben")
    )
    write(tmp_path / "data.csv", "item,coder,a,b", rows)
    return tmp_path


def test_a_sheet_for_each_trainee(folder):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, answer in (("Ana", str), ("Ben", OPPOSITE.get)):
        sheet = book.create_sheet(name)
        for row in [("item", "code"), *((item, answer(code)) for item, code in KEY.items())]:
            sheet.append(row)
    book.save(folder / "team.xlsx")

    found = verdicts(folder, "team.xlsx", status=1)

    assert {name: one["verdict"] for name, one in found.items()} == {"Ana": "pass", "Ben": "fail"}


def test_files_of_different_layouts(folder):
    write(folder / "long.csv", "item,coder,code", ((i, "Ana", code) for i, code in KEY.items()))
    write(folder / "Ben.csv", "item,answer", KEY.items())

    found = verdicts(folder, "Ben.csv", "long.csv")

    assert {name: one["variables"][0]["name"] for name, one in found.items()} == {
        "Ana": "code",
        "Ben": "code",
    }


def test_an_unclear_file_is_refused_with_its_mend(folder):
    write(folder / "all.csv", "item,Ana,Ben", ((item, code, code) for item, code in KEY.items()))

    shown = command("certify", "all.csv", "--key", "key.csv", cwd=folder, status=2)

    assert "--rater-column Ana" in " ".join(shown.stderr.split())


def test_an_empty_sheet_is_incomplete(folder):
    write(folder / "Ana.csv", "item,code", ((item, "") for item in KEY))

    found = verdicts(folder, "Ana.csv", status=1)

    assert {name: one["reason"] for name, one in found.items()} == {
        "Ana": "code: no answers were given."
    }


@pytest.mark.parametrize("in_study", [False, True])
@pytest.mark.parametrize("header", ["item,a", "item,a,b"])
def test_a_variable_that_no_one_answered_is_incomplete(study, header, in_study):
    config = study / "config/config.yaml"
    config.write_text("variables: {a: {}, b: {level: ordinal, categories: [x, y, z]}}")
    if not in_study:
        config.unlink()
    blank = [""] * header.endswith("b")
    write(study / "Ana.csv", header, ((item, code, *blank) for item, code in KEY.items()))

    (ana,) = verdicts(study, "Ana.csv", status=1).values()

    a, b = ana["variables"]
    assert (ana["verdict"], ana["reason"]) == ("incomplete", "b: no answers were given.")
    assert (a["verdict"], b["n_items"], b["n_skipped"]) == ("pass", 0, len(KEY))
    assert b["statistic"] == ("weighted_kappa_quadratic" if in_study else "cohen_kappa")


def test_categories_in_no_order_are_not_scored_as_a_scale(study):
    (study / "config/config.yaml").write_text(
        "variables: {a: {level: ordinal, categories: [x, y, z], unordered: true}}\n"
    )
    write(study / "Ana.csv", "item,a", KEY.items())

    shown = command("certify", "Ana.csv", "--key", "key.csv", cwd=study, status=2)

    assert "in no order" in shown.stderr


def test_a_failed_variable_cannot_be_dropped_from_the_attempt(study):
    write(study / "Ana.csv", "item,a,b", ((i, code, OPPOSITE[code]) for i, code in KEY.items()))

    verdicts(study, "Ana.csv", status=1)
    ana = verdicts(study, "Ana.csv", "--variable", "a", status=1)["Ana"]

    assert (ana["attempts"], ana["status"]) == (1, "in training")


def test_skipping_does_not_reveal_the_key(study):
    write(study / "key.csv", "item,a", [("T00", "x"), ("T01", "secret")])
    write(study / "Ana.csv", "item,a", [("T00", "x")])

    verdicts(study, "Ana.csv", status=1)

    (page,) = (study / "certification").glob("*.html")
    assert "secret" not in page.read_text("utf-8").partition("Items to review")[2]
    assert "skipped" in page.read_text("utf-8").partition("Items to review")[2]


def test_training_items_and_partial_certificates_are_reported(study):
    for coder in ("Ana", "Ben"):
        write(study / f"{coder}.csv", "item,a,b", ((i, code, code) for i, code in KEY.items()))
    verdicts(study, "Ana.csv")
    verdicts(study, "Ben.csv", "--variable", "a")

    shown = command("run", cwd=study)

    a, b = results(study)["variables"]
    assert a["n_items"] == 40  # T01 and t1 are one training item
    assert "separate_ids" in shown.stdout
    flagged = [
        [f["raters"] for f in one["findings"] if f["kind"] == "uncertified"] for one in (a, b)
    ]
    assert flagged == [[], [["Ben"]]]
    assert "master key for a on 30" in (study / "results/fragments/method.md").read_text("utf-8")


EVENTS = ("--bin", "1", "--onset", "start", "--offset", "end", "--code", "code")
EVENTS += ("--item", "video", "--rater-from", "file")


def test_one_trainees_events_leave_anothers_score_alone(tmp_path):
    def looks(shift):
        return [("v", 10 * n + shift, 10 * n + shift + 5, "look") for n in range(20)]

    for name, rows in (("key", looks(0)), ("Ana", looks(1)), ("Ben", [("v", 900, 901, "look")])):
        write(tmp_path / f"{name}.csv", "video,start,end,code", rows)

    ana = verdicts(tmp_path, "Ana.csv", "Ben.csv", *EVENTS, status=1)["Ana"]["variables"][0]

    # Of the key's 195 s, both mark 80, the key alone 20, Ana alone 19 and neither 76.
    chance = (100 * 99 + 95 * 96) / 195**2
    assert ana["estimate"] == pytest.approx((156 / 195 - chance) / (1 - chance))


def test_many_bins_of_one_short_clip_are_not_enough(tmp_path):
    for name in ("key", "Ana"):
        write(
            tmp_path / f"{name}.csv",
            "video,start,end,code",
            [("v", 0, 30, "a"), ("v", 30, 60, "b")],
        )

    ana = verdicts(tmp_path, "Ana.csv", *EVENTS, status=1)["Ana"]

    assert (ana["verdict"], "2 segments" in ana["reason"]) == ("incomplete", True)


def record(study, number, coder, variable, day):
    """An attempt as format 1 stores it."""
    score = {"name": variable, "statistic": "cohen_kappa", "mark": 0.6, "n_items": 30}
    score |= {"n_skipped": 0, "estimate": 1, "ci": [0.77, 1], "verdict": "pass", "reason": ""}
    card = {"coder": coder, "verdict": "pass", "reason": "", "variables": [score]}
    attempt = {"format": 1, "date": day, "scorecard": card, "codebook": "", "inputs": {}}
    path = study / f"records/attempts/{number:05}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(attempt | {"items": []}))


def test_the_report_flags_only_the_expired_variable_and_says_rater_before_a_number(study):
    data = study / "data.csv"
    data.write_text(data.read_text("utf-8").replace("Ana", "4").replace("Ben", "7"))
    with (study / "config/config.yaml").open("a") as config:
        config.write("certification: {valid_days: 30, as_of: 2027-02-01}\n")
    record(study, 1, "4", "a", "2027-01-01")
    record(study, 2, "4", "b", "2027-01-20")

    command("run", cwd=study)

    a, b = (
        [f["message"].partition(".")[0] for f in one["findings"] if f["kind"] == "uncertified"]
        for one in results(study)["variables"]
    )
    assert b == ["Ratings by rater 7 were made without certification"]
    assert a == [*b, "The certificate of rater 4 expired on 2027-01-31"]
    roster = (study / "results/tables/certification.csv").read_text("utf-8")
    assert "Partly expired,2,2027-01-20,2027-01-31 (a); 2027-02-19 (b)" in roster


def test_a_trainee_named_by_a_number_is_called_a_rater(folder):
    write(folder / "4.csv", "item,code", KEY.items())

    assert "Rater 4: Passed" in command("certify", "4.csv", "--key", "key.csv", cwd=folder).stdout


def test_each_file_is_opened_once(study, opened):
    write(study / "Ana.csv", "item,a", KEY.items())
    arguments = [str(study / "Ana.csv"), "--key", str(study / "key.csv"), "--study", str(study)]

    done = CliRunner().invoke(application(), ["certify", *arguments, "--level", "a=nominal"])

    assert (done.exit_code, sorted(opened)) == (1, ["Ana.csv", "key.csv"])


@pytest.mark.parametrize(
    ("header", "answer", "cause"),
    [
        ("item,a,bb", str, 'lacks, but the file has "bb"'),
        ("item,a,b", lambda code: "", "answered none"),
    ],
)
def test_a_misspelt_header_or_a_blank_sheet_uses_up_no_attempt(study, header, answer, cause):
    write(
        study / "Ana.csv",
        header,
        ((item, answer(code), answer(code)) for item, code in KEY.items()),
    )

    assert cause in command("certify", "Ana.csv", "--key", "key.csv", cwd=study, status=2).stderr
    assert not list(study.glob("records/attempts/*"))


def test_the_method_states_no_mark_that_only_some_variables_had(study):
    rows = [(item, code, code) for item, code in KEY.items()]
    again = [(f"U{item}", code) for item, code in KEY.items()]
    write(study / "key2.csv", "item,a", again)
    for header, answers, key, mark in (
        ("item,a,b", rows, "key.csv", ".4"),
        ("item,a", again, "key2.csv", ".9"),
    ):
        for name in ("Ana", "Ben"):
            write(study / f"{name}.csv", header, answers)
        command("certify", "Ana.csv", "Ben.csv", "--key", key, "--threshold", mark, cwd=study)

    command("run", cwd=study)

    method = (study / "results/fragments/method.md").read_text("utf-8")
    assert "against a master key on 30 training items" in method
    assert "criterion" not in method
