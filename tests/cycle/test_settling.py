"""Decisions, rules and the final data. Expected values are worked out by hand from the rows."""

import openpyxl
import pyreadstat
import pytest
from lab import YES_NO, Lab

from irrflow import InputError
from irrflow.pipeline import settling
from irrflow.pipeline.study_files import wants_final_data

KINDS = {"level": "nominal", "categories": ["verbal", "comfort", "point"]}


def rated(folder, variable, *rows, raters=("Ana", "Ben", "Cy"), **settings):
    """Each row holds one clip's ratings, a rater after the other."""
    lab = Lab(folder, variables={"v": variable}, **settings)
    for at, name in enumerate(raters[: len(rows[0])]):
        lab.write(f"data/{name}.csv", "clip,v", [(n, row[at]) for n, row in enumerate(rows, 1)])
    return lab


def decide(lab, decisions, sheet="consensus_1.xlsx"):
    lab.settle()
    lab.fill(sheet, lambda row: {"Decision": decisions.get(row["Item id"])})


@pytest.mark.parametrize(
    "later", [{"tolerance": 1}, {"consensus": {"rule": "mean"}}, {"consensus": {"primary": "Ben"}}]
)
def test_a_typed_decision_goes_before_a_later_tolerance_or_rule(tmp_path, later):
    lab = rated(tmp_path, {"level": "ratio"}, (2, 3), (5, 5), (7, 9))
    decide(lab, {"1": 2})
    lab.set(**later)

    assert lab.settle().settlement.n_decided == 1
    assert lab.final("v")["1"] == ("2", "consensus")


def test_a_merge_applies_to_decisions_and_keeps_one_that_neither_coder_gave(tmp_path):
    lab = rated(tmp_path, KINDS, ("verbal", "point"), ("verbal", "comfort"), ("point", "point"))
    decide(lab, {"1": "verbal", "2": "point"})
    merged = {
        "categories": ["social", "point"],
        "recode": {"verbal": "social", "comfort": "social"},
    }
    lab.set(variables={"v": KINDS | merged})

    assert lab.settle().warnings == []
    assert [value for value, _ in lab.final("v").values()] == ["social", "point", "point"]


def test_a_scale_reversed_later_reverses_old_decisions_and_not_new_ones(tmp_path):
    scale = {"level": "ordinal", "categories": [1, 2, 3]}
    lab = rated(tmp_path, scale, (1, 3), (2, 2))
    decide(lab, {"1": 1})
    lab.set(variables={"v": scale | {"recode": {1: 3, 3: 1}}})
    lab.write("data/Ana.csv", "clip,v", [(1, 1), (2, 1)])
    decide(lab, {"2": 3}, "consensus_2.xlsx")

    lab.settle()

    assert lab.final("v") == {"1": ("3", "consensus"), "2": ("3", "consensus")}


@pytest.mark.parametrize(
    ("name", "link", "n_kept"),
    [("V", {}, 1), ("kind", {"column": "v"}, 1), ("kind", {"formerly": "v"}, 1), ("kind", {}, 0)],
)
def test_a_renamed_variable_keeps_its_decisions_or_says_what_it_lost(tmp_path, name, link, n_kept):
    lab = rated(tmp_path, KINDS, ("verbal", "point"), ("point", "point"))
    decide(lab, {"1": "point"})
    for path in (tmp_path / "data").iterdir():
        path.write_text(
            path.read_text("utf-8").replace("clip,v", f"clip,{link.get('column', name)}")
        )
    lab.set(variables={name: KINDS | link})

    settled = lab.settle()

    assert settled.settlement.n_settled == n_kept
    assert ['1 decision on "v"' in one for one in settled.warnings] == [True] * (1 - n_kept)


def test_a_decision_lapses_with_a_message_until_it_is_made_again(tmp_path):
    lab = rated(tmp_path, KINDS, ("verbal", "point"), ("point", "point"))
    decide(lab, {"1": "point"})
    lab.write("data/Ana.csv", "clip,v", [(1, "comfort"), (2, "point")])

    assert lab.settle().settlement.n_unused == {"v": 1}
    assert lab.final("v")["1"] == ("", "unsettled")
    decide(lab, {"1": "comfort"}, "consensus_2.xlsx")
    assert lab.settle().warnings == []


@pytest.mark.parametrize("has_text", [True, False])
def test_after_a_sort_decisions_follow_their_text_or_all_lapse(tmp_path, has_text):
    lab = Lab(
        tmp_path, item="row", rater_from=None, rater_columns=["Ana", "Ben"], variables={"v": YES_NO}
    )
    rows = [
        ("first post", "yes", "no"),
        ("second post", "yes", "no"),
        ("third", "yes", "no"),
        ("last", "no", "no"),
    ]
    header = "text,Ana,Ben" if has_text else "Ana,Ben"
    lab.write("data/r.csv", header, [row[1 - has_text :] for row in rows])
    decide(lab, {"row 2": "yes", "row 3": "no", "row 4": "yes"})
    lab.write("data/r.csv", header, [row[1 - has_text :] for row in reversed(rows)])

    settled = lab.settle()

    values = [value for value, _ in lab.final("v").values()]
    assert values == (["no", "yes", "no", "yes"] if has_text else ["no", "", "", ""])
    assert bool(settled.warnings) != has_text


THREE = [(1, 1, 4), (1, 2, 6), (3, 3, 3), (2, 5, ""), ("", 1, 2)]


@pytest.mark.parametrize(
    ("consensus", "values"),
    [
        ({"rule": "majority"}, ["1", "", "3", "", ""]),
        ({"rule": "mean"}, ["2", "3", "3", "3.5", "1.5"]),
        ({"rule": ["majority", "mean"]}, ["1", "3", "3", "3.5", "1.5"]),
        ({"rule": "primary", "primary": "ana"}, ["1", "1", "3", "2", ""]),
        ({"rule": "adjudicator", "adjudicator": "Cy"}, ["4", "6", "3", "", "2"]),
        ({"rule": "mean", "variables": {"v": []}}, ["", "", "3", "", ""]),
    ],
)
def test_a_rule_settles_what_it_reaches_and_the_rest_goes_on_the_sheet(tmp_path, consensus, values):
    lab = rated(tmp_path, {"level": "interval"}, *THREE, consensus=consensus)

    settled = lab.settle()

    left = [str(n) for n, value in enumerate(values, 1) if not value]
    assert [value for value, _ in lab.final("v").values()] == values
    assert ([row["Item id"] for row in lab.rows(settled.sheet)] if settled.sheet else []) == left
    assert sum(settled.settlement.n_by_rule.values()) == 4 - len(left)
    assert lab.intake().settled()[0].raters_in("coder") == ["Ana", "Ben", "Cy"]


def test_the_mean_is_no_rule_for_codes_and_an_unknown_primary_is_refused(tmp_path):
    lab = rated(tmp_path, {"level": "nominal"}, (1, 3), (2, 2), consensus={"rule": "mean"})
    assert lab.settle().settlement.n_settled == 0

    for consensus in ({"rule": "primary"}, {"primary": "Anna"}):
        lab.set(consensus=consensus)
        with pytest.raises(InputError, match="Name the primary coder"):
            lab.settle()
    assert not list(tmp_path.glob("results/final*"))


def test_by_default_the_primary_coder_is_each_items_first(tmp_path):
    lab = Lab(tmp_path, variables={"v": YES_NO}, consensus={"rule": "primary"})
    lab.write("data/Ana.csv", "clip,v", [("a", "yes")])
    lab.write("data/Ben.csv", "clip,v", [("b", "no")])
    for sheet, coder in lab.draw().sheets.items():
        lab.fill(sheet, lambda _, coder=coder: {"v": "yes" if coder == "Ana" else "no"})

    lab.settle()

    assert lab.final("v") == {"a": ("yes", "primary coder"), "b": ("no", "primary coder")}


def test_one_who_rates_only_the_disputed_items_is_not_in_the_estimate(tmp_path):
    rows = [("yes", "no", "no"), ("yes", "no", "yes"), ("yes", "yes", ""), ("no", "no", "")] * 15
    lab = rated(tmp_path, YES_NO, *rows, consensus={"adjudicator": "Cy"})

    lab.settle()

    assert lab.final("v")["1"] == ("no", "adjudicator")
    assert len(lab.intake().settled()[0].independent().value) == 120


@pytest.mark.parametrize("more", [("yes", "yes", "yes"), ("", "yes", "yes"), ("", "", "yes")])
@pytest.mark.parametrize("n_more", [1, 6])
def test_adjudications_stay_out_whatever_else_the_adjudicator_rated(tmp_path, more, n_more):
    rows = [("yes", "no", "no"), ("yes", "yes", ""), ("no", "no", "")] * 15 + [more] * n_more
    lab = rated(tmp_path, YES_NO, *rows, consensus={"adjudicator": "Cy"})

    lab.settle()

    final = lab.final("v")
    assert (final["1"], final["46"][0]) == (("no", "adjudicator"), "yes")
    n_as_coders = min(sum(map(bool, more)), 2)  # the third to rate an item was called in
    assert len(lab.intake().settled()[0].independent().value) == 90 + n_more * n_as_coders


def test_an_adjudicator_who_rated_a_fair_share_of_the_items_is_a_coder(tmp_path):
    rows = [("yes", "no", "no"), ("yes", "yes", "yes"), ("no", "yes", ""), ("no", "no", "")] * 15
    lab = rated(tmp_path, YES_NO, *rows, consensus={"adjudicator": "Cy"})

    assert len(lab.intake().settled()[0].independent().value) == 150


@pytest.mark.parametrize("key", ["only_if", "where"])
def test_a_follow_up_goes_by_the_settled_gate(tmp_path, key):
    gate = {"level": "nominal", "categories": ["no", "yes", "unclear"]}
    lab = Lab(tmp_path, variables={"how": KINDS | {key: {"helped": "yes"}}, "helped": gate})
    ana = [("yes", "point")] * 4 + [("no", ""), ("no", "point")]
    ben = [("no", "")] * 3 + [("yes", "point"), ("unclear", ""), ("no", "")]
    for name, rows in (("Ana", ana), ("Ben", ben)):
        lab.write(
            f"data/{name}.csv", "clip,helped,how", [(n, *row) for n, row in enumerate(rows, 1)]
        )
    decide(lab, {"1": "yes", "2": "no", "5": "yes"})

    settled = lab.settle()

    assert lab.final("how") == {
        "1": ("point", "single rating"),
        "2": ("", "not applicable"),
        "3": ("", "unsettled"),
        "4": ("point", "agreement"),
        "5": ("", "unsettled"),
    }
    assert [(row["Variable"], row["Item id"]) for row in lab.rows(settled.sheet)] == [("how", "5")]


@pytest.fixture
def videos(tmp_path):
    variables = {
        "tone of voice": KINDS | {"label": "Tone"},
        "wait": {"level": "ratio"},
        "uses": {"level": "multi"},
    }
    measures = {"all": {"sum": "wait", "per": "child"}}
    lab = Lab(tmp_path, item=["child", "trial"], variables=variables, measures=measures)
    for name, tone, wait in (("Ana", "verbal", 1.5), ("Ben", "point", 2.5)):
        rows = [
            (
                child,
                trial,
                f"=Video {child}",
                tone if trial == 2 else "comfort",
                wait if child == "010" else 3,
                "a; b" if trial == 2 else "b",
            )
            for child in ("010", "002")
            for trial in (10, 2)
        ]
        lab.write(f"data/{name}.csv", "child,trial,title,tone of voice,wait,uses", rows)
    return lab


def test_the_sheet_goes_by_item_and_shows_the_title(videos):
    videos.set(consensus={"show": "Title"})

    rows = videos.rows(videos.settle().sheet)

    assert [(row["Item id"], row["Variable"], row["title"]) for row in rows] == [
        ("002 / 2", "tone of voice", "=Video 002"),
        ("010 / 2", "tone of voice", "=Video 010"),
        ("010 / 2", "wait", "=Video 010"),
        ("010 / 10", "wait", "=Video 010"),
    ]


def test_the_wide_files_have_ids_apart_descriptions_measures_and_labels(videos):
    videos.set(consensus={"rule": ["mean", "primary"], "primary": "Ben"})

    _, wide, sav = videos.settle().files

    assert wide.read_text("utf-8-sig").splitlines()[:3] == [
        "child,trial,title,tone of voice,wait,uses,all",
        "010,10,'=Video 010,comfort,2,b,4",
        "010,2,'=Video 010,point,2,a; b,4",
    ]
    data, about = pyreadstat.read_sav(sav)
    assert data.iloc[1].to_dict() == {
        "child": "010",
        "trial": 2,
        "title": "=Video 010",
        "tone_of_voice": 3,
        "wait": 2,
        "uses_a": 1,
        "uses_b": 1,
        "v_all": 4,
    }
    assert about.variable_value_labels["tone_of_voice"] == {1: "verbal", 2: "comfort", 3: "point"}
    assert about.column_names_to_labels["tone_of_voice"] == "Tone"
    assert about.variable_measure["wait"] == "scale"


def test_the_wide_file_serves_as_a_key(videos):
    videos.set(consensus={"primary": "Ben"}, certification={"min_items": 4})
    videos.settle()

    card = videos.certify("data/Ben.csv", "results/final_data_wide.csv").card

    assert [(one.n_items, one.estimate) for one in card.variables] == [(4, 1)] * 3


def test_an_anonymous_studys_final_data_name_no_one(tmp_path):
    lab = rated(
        tmp_path,
        YES_NO,
        ("yes", "no"),
        ("no", "no"),
        consensus={"primary": "Ana"},
        report={"anonymous": True},
    )

    lab.settle()

    row = lab.table("final_data.csv")[0]
    assert (row["decided_by"], row["ratings"]) == ("Coder A", "Coder A: yes; Coder B: no")


def test_runs_keep_the_final_data_once_asked_for_even_without_a_sheet(tmp_path):
    lab = rated(tmp_path, YES_NO, ("yes", "yes"), ("no", "no"))
    assert not wants_final_data(tmp_path, lab.config)

    settled = lab.settle()
    for path in settled.files:
        path.unlink()

    assert settled.sheet is None
    assert wants_final_data(tmp_path, lab.config)


def test_a_share_of_timed_events_is_one_of_time(tmp_path):
    events = {"item": "video", "onset": "start", "offset": "end", "code": "gaze", "bin": 1}
    measures = {"looking": {"share": {"gaze": "at"}, "per": "video"}}
    lab = Lab(
        tmp_path, variables=["gaze"], measures=measures, consensus={"primary": "Ana"}, **events
    )
    for name, turn in (("Ana", 8), ("Ben", 7)):
        rows = [
            (video, *event) for video in "uv" for event in ((0, turn, "at"), (turn, 10, "away"))
        ]
        lab.write(f"data/{name}.csv", "video,start,end,gaze", rows)

    lab.settle()

    assert {row["looking"] for row in lab.table("final_data_wide.csv")} == {"0.8"}


def test_the_final_files_can_be_had_without_writing_them(tmp_path):
    lab = Lab(tmp_path, variables={"helped": YES_NO})
    for name in ("Ana", "Ben"):
        lab.write(f"data/{name}.csv", "clip,helped", [["c1", "yes"], ["c2", "no"]])

    files = settling.final_files(tmp_path, lab.config)

    assert list(files) == ["final_data.csv", "final_data_wide.csv", "final_data.sav"]
    assert files["final_data_wide.csv"].decode("utf-8-sig").split() == [
        "clip,helped",
        "c1,yes",
        "c2,no",
    ]
    assert not (tmp_path / "results").exists()


def test_interleaved_variables_share_their_rules_for_what_may_be_typed(tmp_path):
    """Excel calls a sheet damaged if it has tens of thousands of rules, as one for each row would give."""
    lab = Lab(tmp_path, variables={"v": KINDS, "score": {"level": "ratio", "range": [0, 9]}})
    lab.write("data/Ana.csv", "clip,v,score", [(1, "verbal", 1), (2, "point", 2), (3, "point", 4)])
    lab.write("data/Ben.csv", "clip,v,score", [(1, "point", 3), (2, "point", 5), (3, "verbal", 6)])

    sheet = openpyxl.load_workbook(lab.settle().sheet)["Ratings"]

    assert [cell.value for cell in sheet["A"][1:]] == ["v", "score", "score", "v", "score"]
    rules = [(one.type, str(one.sqref)) for one in sheet.data_validations.dataValidation]
    assert rules == [("list", "D2 D5"), ("decimal", "D3:D4 D6")]


def test_a_second_coder_is_known_under_a_new_name_however_the_old_is_spelled(tmp_path):
    lab = Lab(tmp_path, variables={"v": KINDS}, consensus={"rule": "primary"})
    lab.write("data/Ana.csv", "clip,v", [(1, "verbal"), (2, "comfort")])
    lab.draw(coders=["Ben"])
    lab.fill("draw_1_ben.xlsx", lambda _: {"v": "point"})
    lab.set(rater_names={"ben": "Benjamin"})

    lab.settle()

    assert lab.final("v") == {"1": ("verbal", "primary coder"), "2": ("comfort", "primary coder")}
