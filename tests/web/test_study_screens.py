"""What the screens do to a study's folder, judged by what the commands then make of it."""

import html
import json
import re
import shutil
import time

import pytest
from support import EXPORTS, SHARED, needs_shared
from web.lab import TONES, Lab, coded, filled

from irrflow.pipeline.study import ingest_study
from irrflow.settings.config import Variable
from irrflow.settings.options import OPTIONS
from irrflow.web import fields
from irrflow.web.rendering import SCREENS

FAULTS = SHARED / "faults/page/typo-and-missing-code"


def raters(lab):
    return sorted(one.name for one in lab.results()["tone"].raters)


def order(variable, labels):
    return {fields.anchor("order", variable): labels}


def test_every_setting_has_its_control(lab):
    lab.post("entries", place='["variables"]', name="tone")
    shown = html.unescape(lab.html("settings") + lab.html("codebook"))

    for key in OPTIONS.keys() - {"variables", "for_variable"}:
        assert f'value="{json.dumps(key.split("."))}"' in shown
    for key in Variable.model_fields:
        assert json.dumps(["variables", "tone", key]) in shown


def test_dropped_files_make_a_study_that_the_commands_read(lab):
    lab.drop({"Ana.csv": coded(), "Zoë.csv": coded(1)})

    assert raters(lab) == ["Ana", "Zoë"]
    assert lab.results()["tone"]["percent_agreement"].estimate == pytest.approx(34 / 40)


def test_what_was_found_is_found_again_and_answers_outlive_the_files(lab):
    lab.drop({"both.csv": "id,Ana,Ben\n1,a,a\n2,b,a\n3,?,b\n4,b,b\n5,a,a\n"})
    lab.set("missing", to="?")
    lab.post("files/remove", name="data/both.csv")
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})

    assert list(lab.results()) == ["tone", "size"]
    assert lab.config.missing == ["?"]
    assert [path.name for path in (lab.folder / "replaced").rglob("*.csv")] == ["both.csv"]


@pytest.mark.parametrize("name", ["ben (1).csv", "Ben.csv", "Copy of ben.csv", "ben_v2.tsv"])
def test_a_corrected_file_waits_for_an_answer_and_then_replaces(lab, name):
    lab.drop({"ana.csv": coded(), "ben.csv": coded(1)})

    lab.drop({name: coded()})
    assert "What is the new file?" in lab.text("ratings")
    assert "not ready" in lab.post("report")
    lab.post("files/settle", number="1", verdict="replace")

    assert raters(lab) == ["ana", "ben"]
    assert lab.results()["tone"].headline.estimate == 1
    assert next((lab.folder / "replaced").rglob("ben.csv")).read_text("utf-8") == coded(1)


def test_a_second_coders_file_of_the_same_name_is_kept_beside_the_first(lab):
    for slip in (0, 0, 1):
        lab.drop({"coding.csv": coded(slip)})

    assert "Two files would" in lab.post("files/settle", number="1", verdict="keep")
    lab.post("files/settle", number="1", verdict="keep", new="Ben", earlier="Ana")

    assert raters(lab) == ["Ana", "Ben"]
    assert (lab.folder / "data/Ana.csv").read_text("utf-8") == coded()


def test_each_coders_folder_may_hold_a_file_of_one_name(lab):
    for folder, slip in (("Ana", 0), ("../Ben", 1)):
        lab.drop({"coding.csv": coded(slip)}, folder=folder)
    lab.set("rater_from", to="folder")

    assert lab.config.files == ["data/Ana/coding.csv", "data/_Ben/coding.csv"]
    assert raters(lab) == ["Ana", "_Ben"]


def test_numbered_coders_get_no_question(lab):
    lab.drop({f"coder_{number}.csv": coded(number % 3) for number in (1, 2, 10)})

    assert len(raters(lab)) == 3


def test_a_first_coders_file_leads_to_a_draw_and_its_sheet_is_no_export(lab):
    lab.drop({"Ana.csv": coded()})
    assert "Next: Codebook" in lab.text("")
    lab.post("entries", place='["variables"]', name="mood", level="nominal")
    lab.post("entries", place='["variables"]', remove="mood")
    lab.post("entries", place='["variables"]', name="tone", categories="\n".join(TONES))
    assert "Next: Draw" in lab.text("")

    lab.set("sample", "coders", to="Ben\nCy")
    assert lab.post("draw") is None
    lab.drop({"back.xlsx": filled(lab.folder / "sheets/draw_1_ben.xlsx", "tone", lambda _: "calm")})

    assert lab.config.files == ["data/Ana.csv"]
    assert "15 of 30 rows filled in. Waiting for Cy." in lab.text("")
    lab.post("draw/reassign", coder="Cy")
    assert "15 of 30 rows filled in. Waiting for Ben." in lab.text("")
    assert "none of the study’s sheets" in lab.drop({"Ana.csv": coded()}, to="sheets")


def test_without_pango_the_manuscript_is_offered_for_printing(lab, monkeypatch):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    monkeypatch.setattr("irrflow.web.routes.report.is_current", lambda _: True)

    assert "results/manuscript.html" in lab.html("report")
    assert "lacks the Pango library" in lab.text("report")


def test_an_unticked_variable_gets_its_settings_back(lab):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    lab.set("variables", "size", "range", to="0 10")

    lab.post("variables", name=["tone"])
    assert list(lab.results()) == ["tone"]
    lab.post("variables", name=["tone", "size"])

    assert lab.config.coding("size").range == (0, 10)


def test_an_arranged_order_replaces_any_earlier_one(lab):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    lab.set("variables", "tone", "level", to="ordinal")

    for steps in (["upset", "tense", "calm"], ["tense", "calm", "upset"]):
        choice = {"label": "", "settings": {"categories": []}, "variable": "tone", "is_order": True}
        lab.post("answer", choice=json.dumps(choice), **order("tone", steps))
        lab.set("variables", "size", "missing", to="99")
        assert list(lab.results()["tone"].categories) == steps
        lab.set("variables", "tone", "order", to="\n".join(steps))


def test_an_answer_is_undone_and_an_invalid_one_changes_nothing(lab):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    lab.set("standard", to=".7")
    lab.set("standard", to=".9")

    assert "Standard should be a valid number" in lab.set("standard", to="high")
    assert lab.config.standard == 0.9
    lab.post("undo")
    assert lab.config.standard == 0.7


def test_a_config_written_by_hand_changes_only_where_the_page_is_told_to(lab):
    text = "# Ours\nfiles: exports/*.csv  # weekly\nvariables:\n    tone: nominal\n"
    (lab.folder / "config/config.yaml").write_text(text, "utf-8", newline="")
    (lab.folder / "exports").mkdir()
    for name, slip in (("Ana", 0), ("Ben", 1)):
        (lab.folder / f"exports/{name}.csv").write_text(coded(slip), "utf-8")

    lab.set("study", "title", to="Play: 2")
    assert (lab.folder / "config/config.yaml").read_text(
        "utf-8"
    ) == text + 'study:\n  title: "Play: 2"\n'
    lab.drop({"Cy.csv": coded(2)})

    assert lab.config.files == ["exports/*.csv", "data/Cy.csv"]
    assert raters(lab) == ["Ana", "Ben", "Cy"]


def test_a_message_names_the_pages_control_and_no_option(lab):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    lab.set("where", to="tone = happy")

    assert '/settings#where">Keep only rows</a>' in lab.html("ratings")
    assert "--" not in lab.text("ratings")


def test_slots_of_codes_are_read_as_one_variable(lab):
    themes = ("cost", "time", "trust", "skill")
    header = ",".join(f"Code {number}" for number in range(1, 9))
    rows = []
    for n in range(24):
        codes = [themes[(n + more) % 4] for more in range(1 + n % 3)]
        for who, own in (("Ana", codes), ("Ben", codes[::-1])):
            rows.append(",".join([f"p{n}", who, *own, *[""] * (8 - len(own))]))
    lab.drop({"themes.csv": "\n".join([f"id,coder,{header}", *rows])})

    lab.press("one set of codes")

    (result,) = lab.results().values()
    assert (result.level, result["percent_agreement"].estimate) == ("multi", 1)


@needs_shared
def test_a_missing_code_is_one_variables_own(lab):
    lab.drop({"two.csv": (FAULTS / "two_variables.csv").read_bytes()})

    lab.press("no rating")
    lab.set("variables", "rating", "level", to="ordinal")
    lab.set("variables", "percent_correct", "level", to="interval")

    assert lab.results()["percent_correct"].n_items == 40


@needs_shared
def test_a_word_can_be_a_category_of_one_variable_and_no_rating_of_another(lab):
    export = next(EXPORTS.glob("spreadsheet/rater-prefix-durations/*.csv"))
    lab.drop({export.name: export.read_bytes()})

    lab.press("no rating")

    # scikit-learn on all 112 rows, and pingouin on the 87 pairs of durations.
    assert lab.results()["ant"]["cohen_kappa"].estimate == pytest.approx(0.724138, abs=1e-6)
    assert lab.results()["dur"]["icc_2_1"].estimate == pytest.approx(0.825707, abs=1e-6)
    lab.set("variables", "ant", "exclude", to="coder1_ant = no_code")
    assert lab.results()["ant"]["cohen_kappa"].estimate == pytest.approx(
        0.838, abs=5e-4
    )  # as published


@needs_shared
def test_a_typo_is_asked_about_under_ordinal_and_is_no_step_once_mended(lab):
    lab.drop({"frequency.csv": (FAULTS / "frequency.csv").read_bytes()})
    name = html.unescape(re.search('aria-label="Level of ([^"]*)', lab.html("ratings"))[1])

    lab.set("variables", name, "level", to="ordinal")
    assert "somtimes" in lab.text("ratings")
    lab.set("variables", name, "categories", to="never\nsomtimes\nsometimes\noften\nalways")
    lab.set("variables", name, "recode", to="somtimes = sometimes")
    lab.set("variables", name, "missing", to="99")

    assert lab.results()[name].headline.estimate == pytest.approx(0.747, abs=5e-4)


@needs_shared
@pytest.mark.slow
def test_a_released_study_opens_on_every_screen_unchanged(client, tmp_path):
    folder = shutil.copytree(SHARED / "released/format-1", tmp_path / "old")
    before = (folder / "config/config.yaml").read_bytes()

    shown = {screen: Lab(client, folder).text(screen) for screen in SCREENS}

    assert not any("did not work" in text for text in shown.values())
    assert "3 of 3 coders certified" in shown[""]
    assert (folder / "config/config.yaml").read_bytes() == before


def test_a_reference_and_a_joined_list_come_as_uploads(lab):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    sites = "id,site\n" + "".join(f"p{n},{'ab'[n % 2]}\n" for n in range(40))

    assert lab.drop({"truth.csv": coded()}, to="attach", place='["reference"]') is None
    assert lab.drop({"sites.csv": sites}, to="attach", place='["join"]') is None
    lab.set("group_by", to="site")

    (tone, _) = ingest_study(lab.config, lab.folder).settled()
    assert list(tone.raters_in("reference")) == ["truth"]
    assert list(tone.groups) == ["a", "b"]


def test_models_do_not_count_towards_the_items_rated_twice(lab):
    few = "".join(coded(1).splitlines(keepends=True)[:13])
    lab.drop({"Ana.csv": coded(), "Ben.csv": few, "bot.csv": coded(2)})

    lab.set("models", to="bot")

    assert "12 items rated twice or more" in lab.text("ratings")


def test_a_models_refusals_are_no_scores(lab):
    refusing = coded().replace("p3,calm,3.5", "p3,calm,I cannot say")
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1), "bot.csv": refusing})

    lab.set("models", to="bot")

    assert "rated twice or more: 0.5 to 4.5" in lab.text("ratings")


def test_a_correction_is_known_by_what_its_name_says_besides(lab):
    lab.drop({"Ana ratings.csv": coded(), "Ben ratings.csv": coded(1)})

    lab.drop({"Ben corrected.csv": coded()})

    assert "it replaces Ben ratings.csv" in lab.text("ratings")


def test_a_column_that_was_not_read_can_become_the_reference(lab):
    rows = (f"p{n},{TONES[n % 3]},{TONES[(n + (n < 6)) % 3]},{TONES[n % 3]}\n" for n in range(40))
    lab.drop({"both.csv": "id,Ana,Ben,Decision\n" + "".join(rows)})
    assert "1 column not read: Decision" in lab.text("ratings")
    assert "Use Decision as the reference" in lab.html("ratings")

    lab.set("reference", to="Decision")

    assert "Ana, Ben Reference: Decision" in lab.text("ratings")


def test_one_button_answers_a_question_that_many_variables_share(lab):
    def scores(slip):
        cells = (99 if n == 7 else (n + (n < slip)) % 5 + 1 for n in range(40))
        return "id,q1,q2,q3\n" + "".join(f"p{n},{x},{x},{x}\n" for n, x in enumerate(cells))

    lab.drop({"Ana.csv": scores(0), "Ben.csv": scores(4)})

    lab.press("in all 3 variables")
    lab.set("level", to="ordinal")

    assert [one.n_items for one in lab.results().values()] == [39, 39, 39]


SHARED_BY_ALIAS = """\
variables:
  tone: &scale  # as in the manual
    level: nominal
    categories: &codes [calm, tense]
    label: Tone
  mood: *scale
  pace:
    <<: *scale
    label: Pace
  face: {categories: *codes}
"""


@pytest.mark.parametrize("name", ["tone", "mood", "pace", "face"])
@pytest.mark.parametrize(("typed", "held"), [("low\nhigh", ["low", "high"]), ("", [])])
def test_a_setting_that_shares_its_text_is_changed_alone(lab, name, typed, held):
    path = lab.folder / "config/config.yaml"
    path.write_text(SHARED_BY_ALIAS, "utf-8")

    assert lab.set("variables", name, "categories", to=typed) is None

    expected = {one: ["calm", "tense"] for one in ("tone", "mood", "pace", "face")} | {name: held}
    assert {one: own.categories for one, own in lab.config.variables.items()} == expected
    assert "# as in the manual" in path.read_text("utf-8")


def made(lab):
    assert lab.post("report") is None
    while 'id="running"' in lab.html("report"):
        time.sleep(0.1)


@pytest.mark.slow
def test_a_run_from_the_page_names_the_page_s_controls(lab):
    lab.drop({"Ana.csv": coded(), "Ben.csv": coded(1)})
    lab.set("sample", "total", to="5")
    made(lab)
    assert "Set Items in the whole study to" in lab.text("report")

    lab.set("sample", "total", to="")
    lab.set("icc_form", to="1,1")
    made(lab)
    report = lab.html("results/report.html")
    assert "Raters are slots" in report
    assert "--slots" not in report
