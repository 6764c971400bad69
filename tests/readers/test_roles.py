"""Simulated files that are easily misread give their right value, at once or through a choice.

The expected values were computed without irrflow.
"""

import gzip
import json
import shlex
import shutil
from statistics import median

import numpy as np
import pytest
from commands import estimate
from studies import answering, check, written
from support import ROOT, read_files
from typer.testing import CliRunner

from irrflow.cli import application
from irrflow.readers.files import expand
from irrflow.readers.formats import limits

DATA = ROOT / "tests/data/roles"
COHEN, FLEISS, ICC = "cohen_kappa", "fleiss_kappa", "icc_2_1"
GRADES = " ".join(f"--category {grade}" for grade in ["A+", "A", "A-", "B+", "B", "B-", "C+", "C"])

# (folder, arguments, patterns for the answers' labels, variable, statistic, value, items)
CASES = [
    ("block-labels-as-variables", ".", [], "Upkeep", COHEN, "0.5435", 24),
    ("codebook-rows-under-header", ".", [], "On topic", "krippendorff_alpha_nominal", "0.4582", 12),
    ("consensus-as-rater", "decision.csv", [], "rating", COHEN, "0.29", 40),
    ("consensus-as-rater", "data", [], "tone", COHEN, "0.29", 40),
    ("counts-per-category", ".", [], "rating", FLEISS, "0.653", 30),
    ("criterion-column-letter-grades", f". --level ordinal {GRADES}", ["volunteer_id", "names the variable"], "Finish", "krippendorff_alpha_ordinal", "0.8425", 20),
    ("excel-hidden-sheet", ".", ["leave out"], None, COHEN, "0.55", 40),
    ("excel-merged-across", ".", [], "rating", COHEN, "0.55", 40),
    ("first-rater-no-suffix", ". --level interval", [], "STEM_HT_FR", ICC, "0.8625", 30),
    ("first-rater-no-suffix", ". --level interval --header-pattern {variable}{rater}", [], "STEM_HT_FR", ICC, "0.8625", 30),
    ("hidden-or-copied-rater", "hidden_sheet.xlsx", ["leave out"], None, COHEN, "0.29", 40),
    ("hidden-or-copied-rater", "hidden_column.xlsx", ["leave out"], None, COHEN, "0.29", 40),
    ("hidden-or-copied-rater", "data", ["leave out"], "tone", COHEN, "0.29", 40),
    ("id-column-named-differently", ". --level nominal", [], "Layout", COHEN, "0.6809", 15),
    ("id-column-named-differently", ". --level nominal --item Plakat", [], "Layout", COHEN, "0.6809", 15),
    ("json-records-under-a-key", ".", ["moves", "a folder is a coder"], "move", "percent_agreement", "0.6667", 18),
    ("judges-in-rows-numbered-statements", ".", ['read "wording"$', "each row is a rater"], "rating", FLEISS, "0.1968", 8),
    ("layout-chosen-by-agreement", ".", ["on occasion"], "rating", COHEN, "0.37", 60),
    ("names-decide-roles", "cy.csv", [], "rating", FLEISS, "0.56", 60),
    ("names-decide-roles", "day.csv", ["is a rater"], "rating", FLEISS, "0.56", 60),
    ("project-workbook-one-sheet", ". --level nominal", ["overlap_check"], "label_tone", FLEISS, "0.4754", 8),
    ("sorted-without-id", "text", [], "tone", COHEN, "0.85", 40),
    ("sorted-without-id", "url", [], "tone", COHEN, "0.85", 40),
    ("sorted-without-id", "no", [], "tone", COHEN, "0.85", 40),
    ("summary-row-as-item", "mean_sd_n.csv", [], "rating", ICC, "0.67", 40),
    ("summary-row-as-item", "total_m_sd.csv", [], "rating", ICC, "0.67", 40),
    ("summary-row-as-item", "unlabelled_sum.csv --level interval", [], "rating", ICC, "0.82", 40),
    ("two-columns-changing-raters", ". --level interval", ["change"], "rating", "icc_1_1", "0.880", 40),
    ("two-patterns-one-wrong", ".", [], "aim", COHEN, "0.5500", 30),
]  # fmt: skip


@pytest.fixture
def within(monkeypatch):
    return lambda folder: monkeypatch.chdir(DATA / folder)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[1][:20]}")
def test_file_gives_its_right_value(within, case):
    folder, arguments, answers, name, statistic, value, n_items = case
    within(folder)

    variables = answering(shlex.split(arguments), answers)

    (found,) = [variables[name]] if name else variables.values()
    assert f"{estimate(found, statistic)['estimate']:.{len(value) - 2}f}" == value
    assert found["n_items"] == n_items


@pytest.mark.parametrize(
    ("folder", "arguments", "phrase"),
    [
        ("constant-id-column", ".", "has a single value"),
        ("one-coder-scales", ". --level ordinal", "one coder's variables"),
    ],
)
def test_file_without_a_right_value_gets_one_message(within, folder, arguments, phrase):
    within(folder)

    (problem,) = check(*arguments.split())["problems"]

    assert phrase in problem["cause"]


@pytest.mark.slow
@pytest.mark.parametrize("case", [one for one in CASES if one[2]], ids=lambda case: case[0])
def test_every_choice_leads_to_a_result_or_a_further_question(within, case):
    within(case[0])
    arguments = shlex.split(case[1].replace(f"--level ordinal {GRADES}", ""))

    (problem,) = check(*arguments)["problems"]

    for choice in problem["choices"]:
        outcome = check(*arguments, *choice["arguments"])
        assert "variables" in outcome or outcome["problems"][0]["choices"], choice
        assert outcome.get("problems", [None])[0] != problem


def test_only_ratings_are_variables(within):
    within("block-labels-as-variables")

    assert list(answering(["."], [])) == ["Upkeep"]


def test_unfamiliar_names_are_read_as_familiar_ones(tmp_path):
    path, renamed = DATA / "names-decide-roles/unfamiliar.csv", tmp_path / "familiar.csv"
    renamed.write_text(path.read_text().replace("Wanjiru,Tadeusz", "Ana,Ben"))

    first, second = (read_files(one).settled()[0] for one in (path, renamed))

    assert sorted(first.value) == sorted(second.value)
    assert len(first.raters) == len(second.raters) == 2


def test_names_beside_the_ratings_read_as_the_long_table_does():
    def cells(file):
        (ratings,) = read_files(DATA / "rater-slots" / file, level="interval").readings["Total"]
        return {
            (ratings.items[item], ratings.raters[rater], value)
            for item, rater, value in zip(ratings.item, ratings.rater, ratings.value, strict=True)
        }

    assert cells("wide.csv") == cells("long.csv")


@pytest.mark.parametrize(
    ("folder", "arguments", "phrase"),
    [
        ("consensus-as-rater", "decision.csv --rater-column Ana..Decision", "follows from"),
        ("hidden-or-copied-rater", "data --keep-rater 'ana (1)'", "a copy of"),
        ("sorted-without-id", "no --item No", '"video" shows them to be different items'),
        ("rater-slots", "wide.csv --header-pattern {variable}_{rater} --variable Total", "change"),
        ("counts-per-category", ". --rater-column '#2-4' --level nominal", "the same sum"),
    ],
)
def test_what_is_stated_wins_but_draws_a_finding(within, folder, arguments, phrase):
    within(folder)

    (variable,) = check(*shlex.split(arguments))["variables"]

    assert any(phrase in one["message"] for one in variable["findings"] if one["kind"] == "reading")


def test_a_trainee_who_sorted_the_rows_is_matched_by_the_text(tmp_path, monkeypatch):
    shutil.copytree(DATA / "sorted-without-id/cert", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    done = CliRunner().invoke(application(), ["certify", "ben.csv", "--key", "key.csv", "--json"])

    (coder,) = json.loads(done.stdout)["coders"]
    assert coder["verdict"] == "pass"


def test_a_transcription_does_not_block_the_codes_beside_it(read_text):
    rows = (
        f"{coder},{n // 2},w{n // 3}x,{n // 2 % 2}" for n in range(3300) for coder in ["AB"[n % 2]]
    )

    assert list(read_text("coder,clip,heard,clear|" + "|".join(rows)).readings) == ["clear"]


def test_a_studys_own_files_are_no_exports(tmp_path):
    for name in ("ana.csv", "config/config.yaml", "results/tables/all.csv", ".snakemake/x.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")

    assert [list(expand([pattern], tmp_path)) for pattern in (".", "**/*.csv")] == [["ana.csv"]] * 2
    assert len(expand(["results"], tmp_path)) == 1


def test_an_r_file_is_named_as_one(tmp_path):
    (tmp_path / "counts.RData").write_bytes(gzip.compress(b"RDX3\nX\n"))

    (problem,) = check(tmp_path / "counts.RData")["problems"]

    assert "R data file" in problem["cause"]
    assert "write.csv" in problem["mend"]


def test_a_long_cell_names_its_limit(refusal, monkeypatch):
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 1000)

    error = refusal(f'id,Ana,Ben,notes|1,a,b,"{"x" * 1001}"|2,a,a,')

    assert "limit of 1,000 characters" in str(error)


def test_an_assumed_code_page_is_named(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("id,Ana,Ben\n1,müde,müde\n2,wach,müde\n3,wach,wach\n", encoding="cp1252")

    assert read_files(path).sources[0].assumed_encoding == "Windows-1252"


def test_records_keyed_by_rater_and_item_are_a_table(read_text):
    text = '{"Ana": {"a": "x", "b": "y", "c": "y"}, "Ben": {"c": "y", "a": "x", "b": "x"}}'

    (ratings,) = read_text({"data.json": text}).settled()

    assert (ratings.raters, list(ratings.items)) == (("Ana", "Ben"), ["a", "b", "c"])


def test_several_columns_name_a_rater_in_the_files_that_have_them(read_text):
    tables = {
        "people.csv": "post,coder,topic|1,Ana,a|2,Ana,b|1,Ben,a|2,Ben,a",
        "gpt.csv": "post,model,prompt,topic|1,gpt,long,a|2,gpt,long,b|1,gpt,short,b|2,gpt,short,b",
    }

    (ratings,) = read_text(tables, rater=["coder", "model", "prompt"]).settled()

    assert ratings.raters == ("Ana", "Ben", "gpt / long", "gpt / short")


def test_a_file_per_person_is_read_beside_a_models_runs(tmp_path):
    people = {
        name: [["post_id", "topic"], [1, "a"], [2, "b"], [3, last]]
        for name, last in (("Ana.csv", "a"), ("Ben.csv", "b"))
    }
    answers = [
        [post, "gpt", prompt, run, "ab"[post % 2]]
        for post in (1, 2, 3)
        for prompt in ("long", "short")
        for run in (1, 2)
    ]
    written(
        people | {"answers.csv": [["post_id", "model", "prompt", "run", "topic"], *answers]},
        tmp_path,
    )

    (problem,) = check(tmp_path)["problems"]

    assert (
        shlex.join(problem["choices"][0]["arguments"])
        == "--rater model --rater prompt --occasion run --model 'gpt*'"
    )
    assert answering([tmp_path], ["models"])["topic"]["n_raters"] == 2


@pytest.mark.parametrize(("header", "n_raters"), [("tone", 1), ("Ana,Ben", 2)])
def test_files_named_like_rounds_are_offered_as_occasions(read_text, refusal, header, n_raters):
    rows = "|".join(f"{n}" + f",{'abc'[n % 3]}" * n_raters for n in range(6))
    tables = {f"round {n}.csv": f"id,{header}|{rows}" for n in (1, 2)}

    (problem,) = refusal(tables).problems

    (ratings,) = read_text(tables, **problem.choices[0].settings).settled()
    assert (len(ratings.raters), ratings.design.occasions) == (n_raters, ("round 1", "round 2"))


def test_empty_later_slots_show_a_set_of_codes(refusal):
    table = "id,Code 1,Code 2,Code 3,Code 4|1,{},,|2,b,c,,|3,c,a,,"

    error = refusal({"ana.csv": table.format("a,b"), "ben.csv": table.format("b,a")})

    assert error.problems[0].choices[0].settings == {"level": "multi"}


def test_rows_without_a_rater_can_be_read_as_ratings_by_whoever(read_text, refusal):
    table = "subject,Outcome1,Outcome2|" + "|".join(
        f"{n // 3},{n // 3 + n % 2},{n // 2 % 3}" for n in range(12)
    )

    (problem,) = refusal(table, level="ordinal").problems

    choice = next(one for one in problem.choices if "by whoever" in one.label)
    first, _ = read_text(table, level="ordinal", **choice.settings).settled()
    assert (len(first.items), len(first.value), first.design.has_slots) == (4, 12, True)


SESSIONS = "|".join(
    f"s{item},{rater},{session},{item * 3 + session + len(rater) / 2}"
    for item in range(8)
    for rater in ("Ana", "Benn")
    for session in (1, 2)
)


@pytest.mark.parametrize("header", ["session", "trial", "Durchgang", "kerta"])
def test_a_column_that_tells_repeats_apart_is_offered_as_the_occasion(read_text, refusal, header):
    table = f"subject,rater,{header},angle|{SESSIONS}"

    (problem,) = refusal(table).problems

    assert problem.choices[0].settings == {"occasion": header}
    assert problem.choices[0].preview == "2 raters [Ana, Benn], 2 readings each, 8 items"
    assert read_text(table, occasion=header).settled()[0].design.occasions == ("1", "2")


@pytest.mark.parametrize("coders", ["Ana,Ben", "R1,R2"])
@pytest.mark.parametrize("name", ["Gold", "Pathology", "master"])
def test_a_standard_is_offered_as_the_reference(read_text, refusal, coders, name):
    table = f"id,{coders},{name}|1,a,a,b|2,b,b,b|3,c,c,c|4,a,b,a|5,c,c,a|6,a,a,a"

    (problem,) = refusal(table).problems

    choice = next(one for one in problem.choices if one.settings == {"reference": name})
    assert read_text(table, **choice.settings).settled()[0].design.roles == {name: "reference"}


@pytest.mark.parametrize("row", ["extra,3,3", "mean,2,2", "25,3,3"])
def test_an_ordinary_last_row_stays_an_item(read_text, row):
    label = (lambda n: "word" + "abcdefgh"[n % 8] * (n // 8 + 1)) if "mean" in row else str
    rows = "|".join(f"{label(n)},{n % 5 + 1},{(n + n // 20) % 5 + 1}" for n in range(25))

    assert len(read_text(f"item,Ana,Ben|{rows}|{row}").readings["rating"][0].items) == 26


def test_a_misspelt_name_to_leave_out_is_refused(refusal):
    assert '"Cyy"' in str(refusal("id,Ana,Ben,Cy|1,a,a,b|2,b,b,b", ignore="Cyy"))


SCORES = [(20 + n * 7 % 31, 21 + n * 7 % 31 + n % 3) for n in range(21)]


@pytest.mark.parametrize("statistic", [min, max, median, lambda own: max(own) - min(own)])
def test_a_foot_row_of_extremes_or_medians_is_no_item_under_any_label(read_text, statistic):
    rows = "|".join(f"P{n},{a},{b}" for n, (a, b) in enumerate(SCORES))
    foot = ",".join(str(statistic(own)) for own in zip(*SCORES, strict=True))

    intake = read_text(f"osoba,Ola,Jacek|{rows}|Wynik,{foot}", level="interval")

    assert len(intake.settled()[0].items) == 21


def test_a_foot_row_that_counts_one_label_is_no_item(read_text):
    rows = "|".join(f"P{n},{'tak,tak' if n % 3 else 'nie,tak'}" for n in range(12))

    (ratings,) = read_text(f"osoba,Ola,Jacek|{rows}|Ile razy tak,8,12").settled()

    assert (len(ratings.items), set(ratings.categories)) == (12, {"tak", "nie"})


def test_each_judges_mean_after_the_items_is_no_item(read_text):
    header = ",".join(f"Wino {n}" for n in range(1, 5))
    table = f"judge,{header},Średnia|Ola,1,5,9,2,4.25|Jan,2,5,8,3,4.5|Ewa,1,6,9,3,4.75"

    assert len(read_text(table, level="interval").settled()[0].items) == 4


def test_a_codebook_may_go_on_with_single_words(read_text):
    codebook = "Identificador,1=a favor 2=en contra,1=a favor 2=en contra|cadena,número,número"
    rows = "|".join(f"T{n},{n % 2 + 1},{n // 3 % 2 + 1}" for n in range(20))

    (ratings,) = read_text(f"texto,Pilar,Raúl|{codebook}|{rows}", level="nominal").settled()

    assert (len(ratings.items), ratings.categories) == (20, ("1", "2"))


@pytest.mark.parametrize(
    ("codes", "n_slots", "used"),
    [("abcd", 8, (2, 2)), ("abcd", 8, (1, 2)), ("abcd", 2, (2, 2)), ("2345", 8, (2, 2))],
)
def test_slots_of_codes_are_never_compared_column_by_column_unasked(refusal, codes, n_slots, used):
    def table(size):
        rows = [[f"Code {n + 1}" for n in range(n_slots)]]
        rows += [[*(codes * 2)[n % 4 :][:size], *[""] * (n_slots - size)] for n in range(40)]
        return "|".join(",".join([f"T{n}" if n else "id", *row]) for n, row in enumerate(rows))

    (problem,) = refusal({"ana.csv": table(used[0]), "ben.csv": table(used[1])}).problems

    assert problem.choices[0].settings == {"level": "multi"}


def test_columns_of_changing_names_are_not_offered_as_ratings(refusal):
    people, marks = ["Uwe", "Eva", "Jan", "Uwe"], ["gut", "gut", "mäßig", "schwach", "schwach"]
    rows = "|".join(
        f"A{n},{people[n % 3]},{marks[n % 4]},{people[n % 3 + 1]},{marks[n % 4 + n // 20]}"
        for n in range(30)
    )

    (problem,) = refusal(f"Arbeit,Erstprüfer,Erstnote,Zweitprüfer,Zweitnote|{rows}").problems

    assert problem.choices[0].settings == {"slots": True}
    assert all("[Erstnote, Zweitnote]" in one.preview for one in problem.choices)


def test_related_scales_that_pass_for_raters_draw_a_finding(read_text):
    random = np.random.default_rng(1)
    scores = random.normal(0, 0.55, (200, 1)) + random.normal(10, 0.9, (200, 3))
    rows = "|".join(f"V{n},{a:.1f},{b:.1f},{c:.1f}" for n, (a, b, c) in enumerate(scores))

    (ratings,) = read_text(f"Video,Wärme,Klarheit,Humor|{rows}").settled()

    assert any("one coder's variables" in one.message for one in ratings.findings)


def test_runs_that_only_the_models_file_has_are_offered_as_occasions():
    (problem,) = check(*(ROOT / "examples/models/config/data").glob("*.csv"))["problems"]

    assert problem["choices"][0]["arguments"] == ["--occasion", "run"]


def test_a_student_may_be_a_rater(read_text, refusal):
    def table(codes):
        rows = (f"{n},{codes[n % 3]},{codes[(n + n // 15) % 3]}" for n in range(20))
        return "id,expert,student|" + "|".join(rows)

    assert read_text(table("abc")).settled()[0].raters == ("expert", "student")
    choices = refusal(table("123")).problems[0].choices
    assert {"rater_columns": ["expert", "student"]} in [one.settings for one in choices]


def test_a_long_table_of_sessions_in_any_language_is_not_called_one_coders(refusal):
    (problem,) = refusal(f"osoba,badacz,pomiar,kąt|{SESSIONS}").problems

    assert "work of one" not in problem.cause
    assert problem.choices[0].settings == {"rater": "badacz"}


@pytest.mark.parametrize("name", ["Gold", "Key"])
@pytest.mark.parametrize(("setting", "role"), [("reference", "reference"), ("models", "model")])
def test_a_renamed_rater_gets_its_role_under_either_name(read_text, name, setting, role):
    table = "id,Ana,Ben,Gold|1,a,a,a|2,b,b,b|3,a,b,a|4,b,b,b"

    (ratings,) = read_text(table, rater_names={"Gold": "Key"}, **{setting: name}).settled()

    assert (ratings.raters_in("coder"), ratings.raters_in(role)) == (["Ana", "Ben"], ["Key"])
