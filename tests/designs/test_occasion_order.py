"""The order of occasions, and files, sheets and folders as facets. All data are simulated."""

import json
from itertools import permutations

import pandas as pd
import pyreadstat
import pytest
from commands import command, estimate, results
from design_studies import manuscript_of, results_of
from support import read_files

import irrflow
from irrflow.model.errors import InputError
from irrflow.pipeline.ingest import ingest
from irrflow.pipeline.stages import assess_study
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.ratings.occasions import occasions_in_order
from irrflow.settings.config import Config
from irrflow.settings.options import answered
from irrflow.settings.reading import ReadOptions

# Each coder says yes to 20 of 40 items, so chance agreement is .5. They agree on 28 items at
# first and on 36 later: kappa is (.7 - .5) / .5 and (.9 - .5) / .5.
EARLY, LATE = pytest.approx(0.4), pytest.approx(0.8)
LONG = {"item": "item", "rater": "rater"}
SEEN = {"variables": ["seen"], "occasion": "session"}


def readings(*occasions):
    rows = [
        (f"p{n}", rater, name, "yes" if (n + shift) % 40 < 20 else "no")
        for at, name in enumerate(occasions)
        for rater, shift in (("Ana", 0), ("Ben", 2 if at else 6))
        for n in range(40)
    ]
    return pd.DataFrame(rows, columns=["item", "rater", "session", "seen"])


def question_of(attempt, *arguments, **settings):
    with pytest.raises(InputError) as caught:
        attempt(*arguments, **settings)
    return caught.value.problems[0]


@pytest.mark.parametrize(
    "names",
    [
        "test, retest",
        "Test, Re-test 1, Re-test 2",
        "scores_pre, scores_post, scores_follow-up",
        "Prätest, Posttest",
        "vorher, nachher",
        "avant, après",
        "ön test, son test",
        "baseline, follow up",
        "primera ronda, segunda ronda, tercera ronda",
        "May, June",
        "Dec 2026, Jan 2027",
        "Q4 2026, Q1 2027",
        "day -7, day 0, day 3",
        "visit 13.01.2027, visit 02.02.2027",
        "session IV, session V, session IX",
        "test, retest, again 2, again 10",
    ],
)
def test_names_that_carry_their_order(names):
    for given in permutations(names.split(", ")):
        assert ", ".join(occasions_in_order(given, ReadOptions())[0]) == names


@pytest.mark.parametrize(
    "names", ["video, live", "December, January", "post 1, pre 2", "B, A", "pre, first", "T1, T-1"]
)
def test_other_names_draw_a_question_that_each_choice_settles(tmp_path, names):
    early, late = names.split(", ")
    table = readings(early, late)

    asked = question_of(results_of, tmp_path, table, **SEEN)

    assert asked == question_of(results_of, tmp_path, table[::-1], **SEEN)
    found = {
        one.settings["occasion_order"][0]: results_of(tmp_path, table, **SEEN, **one.settings)
        for one in asked.choices
    }
    kappas = {first: one["seen"].headline.estimate for first, one in found.items()}
    assert kappas == {early: EARLY, late: LATE}


def test_no_question_where_no_one_rated_an_item_twice(tmp_path):
    table = readings("live")
    table.loc[table.rater == "Ben", "session"] = "video"

    assert results_of(tmp_path, table, **SEEN)["seen"].headline.estimate == EARLY


def test_a_stated_order_goes_before_a_known_one_and_must_be_whole(tmp_path):
    table = readings("test", "retest")

    found = results_of(tmp_path, table, **SEEN, occasion_order=["RETEST", "pilot", "test"])
    lacking = question_of(results_of, tmp_path, table, **SEEN, occasion_order=["test", "retset"])

    assert found["seen"].headline.estimate == LATE
    assert 'lacks "retest"' in lacking.cause


def test_value_labels_go_by_their_codes(tmp_path):
    labels = {"session": {2: "video", 10: "live"}}
    pyreadstat.write_sav(readings(2, 10)[::-1], tmp_path / "a.sav", variable_value_labels=labels)

    (ratings,) = read_files(tmp_path / "a.sav", **LONG, occasion="session").settled()

    assert ratings.design.occasions == ("video", "live")


def test_unnamed_first_readings_and_a_sheet_to_code_again_keep_their_places(tmp_path):
    readings("", "video").to_csv(tmp_path / "a.csv", index=False)
    readings("again 2").to_csv(tmp_path / "b.csv", index=False)
    config = Config.model_validate(LONG | SEEN)
    sheet = FileSet({"b.csv": tmp_path / "b.csv"}, config.reading())

    (ratings,) = ingest({"a.csv": tmp_path / "a.csv"}, config, sheet).settled()

    assert ratings.design.occasions == ("first", "video", "again 2")


def test_the_method_names_the_first_occasion_where_that_is_true_and_safe(tmp_path):
    table = readings("test", "retest")[::-1]
    named = readings("Ana leads", "Ben leads")
    order = ["Ana leads", "Ben leads"]

    assert "first rating of each item (occasion test)." in manuscript_of(tmp_path, table, **SEEN)
    assert "first rating of each item." in manuscript_of(tmp_path, table[:-5], **SEEN)
    assert "first rating of each item." in manuscript_of(
        tmp_path, named, **SEEN, occasion_order=order
    )


def test_python_knows_asks_and_takes_an_order():
    def kappa(table, **more):
        found = irrflow.reliability(table, value="seen", occasion="session", **LONG, **more)
        return found.headline.estimate

    table = readings("video", "live")
    ordered = table.assign(session=pd.Categorical(table.session, ["video", "live"], ordered=True))

    assert kappa(readings("test", "retest")[::-1]) == EARLY
    assert "occasion_order=" in question_of(kappa, table).mend
    assert kappa(table, occasion_order=["video", "live"]) == EARLY
    assert kappa(ordered) == EARLY
    table.loc[table.rater == "Ben", "session"] = table.session.str.upper()
    assert kappa(table, occasion_order=["video", "live"]) == EARLY


def saved(folder, table, path, sheet=None, columns=("item", "seen")):
    """Write a table for each rater and session, where the patterns say."""
    books = {}
    for (rater, session), own in table.groupby(["rater", "session"]):
        names = {"rater": rater, "session": session}
        sheets = books.setdefault(folder / path.format(**names), {})
        sheets.setdefault(sheet and sheet.format(**names), []).append(own[list(columns)])
    for file, sheets in books.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        if sheet is None:
            pd.concat(sheets[None]).to_csv(file, index=False)
            continue
        with pd.ExcelWriter(file) as book:
            for name, parts in sheets.items():
                pd.concat(parts).to_excel(book, sheet_name=name, index=False)
    return {str(file): file for file in books}


def variables_of(files, config):
    return assess_study(ingest(files, config), config).variables


WITH_RATER = ("item", "rater", "seen")
LAYOUTS = [
    (("{rater}.xlsx", "{session}"), {}, "a file is a coder, and a sheet {}"),
    (("{session}.xlsx", "{rater}"), {}, "a sheet is a coder, and a file {}"),
    (("{rater}/{session}.csv",), {}, "a folder is a coder, and a file {}"),
    (("{session}/{rater}.csv",), {}, "a file is a coder, and a folder {}"),
    (("{rater}/all.xlsx", "{session}"), {}, "a folder is a coder, and a sheet {}"),
    (("{session}.csv", None, WITH_RATER), {}, "each file is {}"),
    (("all.xlsx", "{session}", WITH_RATER), {}, "each sheet is {}"),
    (("{session}/all.csv", None, WITH_RATER), {}, "each folder is {}"),
    (("{rater}.xlsx", "{session}"), {"rater_from": "file"}, "each sheet is {}"),
]


@pytest.mark.parametrize(("layout", "stated", "label"), LAYOUTS)
def test_files_sheets_and_folders_are_offered_as_facets(tmp_path, layout, stated, label):
    files = saved(tmp_path, readings("Semaine 2", "Semaine 10"), *layout)
    config = Config.model_validate(stated)

    choices = question_of(variables_of, files, config).choices

    assert "duplicates" not in choices[0].settings
    configs = {one.label: answered(config, one) for one in choices}
    (repeated,) = variables_of(files, configs[label.format("an occasion")])
    apart = variables_of(files, configs[label.format("a variable")])
    assert (repeated.headline.estimate, len(repeated.intra_rater)) == (EARLY, 2)
    kappas = {one.name: one.headline.estimate for one in apart}
    assert kappas == {"Semaine 2": EARLY, "Semaine 10": LATE}


@pytest.mark.parametrize(
    ("stated", "label"),
    [
        ({"rater_from": "sheet"}, "each file is a rater, and each sheet an occasion"),
        ({"rater_from": "folder", "occasion_from": "sheet"}, "each file is a rater"),
    ],
)
def test_repeats_across_files_are_offered_as_raters(tmp_path, stated, label):
    files = saved(tmp_path, readings("test", "retest"), "{rater}.xlsx", "{session}")
    config = Config.model_validate(stated)

    choices = {one.label: one for one in question_of(variables_of, files, config).choices}

    assert variables_of(files, answered(config, choices[label]))[0].headline.estimate == EARLY


def test_workbooks_of_different_items_with_a_sheet_per_coder_need_no_question(tmp_path):
    table = readings("north")
    table.loc[table["item"] > "p25", "session"] = "south"
    files = saved(tmp_path, table, "{session}.xlsx", "{rater}")

    assert variables_of(files, Config())[0].headline.estimate == EARLY


@pytest.mark.slow
def test_the_commands_ask_twice_and_the_study_keeps_the_answers(tmp_path):
    saved(tmp_path, readings("video", "live"), "data/{rater}.xlsx", "{session}")
    added = []

    for label in ("a file is a coder, and a sheet an occasion", "video, then live"):
        done = command("check", "data", "--json", *added, cwd=tmp_path, status=2)
        choices = json.loads(done.stdout)["problems"][0]["choices"]
        added += next(one["arguments"] for one in choices if one["label"] == label)
    command("init", "data", *added, cwd=tmp_path)
    command("run", cwd=tmp_path)

    assert estimate(results(tmp_path)["variables"][0], "cohen_kappa")["estimate"] == EARLY
