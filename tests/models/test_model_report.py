"""What the manuscript and the lab's page say of references and models."""

import pytest
from model_studies import coded, report_on, reported, words
from support import ROOT

from irrflow.settings.config import Config
from irrflow.settings.file import required_config

pytestmark = pytest.mark.slow


def on_a_sample(rates, people, n=100):
    table = coded(rates, 1000)
    table.loc[n:, people] = None
    return table


@pytest.fixture(scope="module")
def example():
    folder = ROOT / "examples/models"
    return reported(folder, required_config(folder))


def test_the_example_finds_what_was_planted(example):
    page, paper = words(example.lab_report), words(example.manuscript)

    assert "May llm-long stand in for a person? Yes, except for “crime”" in page[:600]
    assert "llm-short gave 67 answers outside the codebook" in page  # grep -c unclear models.csv
    assert "still needs" not in page
    assert "Simulated LLM (version 1.0; temperature 0.2; run on March 3, 2025)" in paper
    assert "picked on the same posts" in paper
    assert "Calderon, N., Reichart, R., & Dror, R. (2025)" in paper


def test_the_examples_corrected_share_of_crime_holds_the_planted_twelve_percent(example):
    (row,) = [one for one in example.tables["corrected_shares.csv"].splitlines() if "crime" in one]

    raw, *_, lower, upper = (
        float(one.strip('"[] ')) for one in row.replace(" [", ",").split(",")[1:]
    )

    assert raw < 7
    assert lower < 12 < upper


def test_items_that_only_a_model_coded_leave_the_rule_and_the_method_true(tmp_path):
    table = on_a_sample({"Ana": 0.1, "Ben": 0.1, "gpt": 0.1}, ["Ana", "Ben"])

    made = report_on(tmp_path, table, models="gpt")

    paper, page = words(made.manuscript), words(made.lab_report)
    assert "Two coders rated 100 of the 1,000 items (10%)" in paper
    assert "900 had no human rating" in paper
    assert "judged every item in the reliability sample," in paper
    assert "Ana" not in paper.replace("Analyses", "")
    assert "double-code more" not in page.lower()
    assert "the name, version, prompt, and date of gpt" in page


@pytest.mark.parametrize("is_random", [False, True])
def test_corrected_shares_are_printed_only_for_a_random_sample(tmp_path, is_random):
    table = on_a_sample({"Ana": 0.1, "gpt": 0.1}, "Ana")

    made = report_on(tmp_path, table, models="gpt", sample={"random": is_random})

    assert ("prediction-powered" in words(made.manuscript)) == is_random
    assert ("corrected_shares.csv" in made.tables) == is_random
    assert ("Corrected shares of the whole corpus are not printed" in made.lab_report) != is_random


def test_a_model_chosen_on_other_items_needs_no_warning(tmp_path):
    table = coded({"Key": 0, "m1": 0.05, "m2": 0.5})
    details = {"m1": {"held_out": True}, "m3": {}}

    made = report_on(tmp_path, table, models="m*", reference="Key", model_details=details)

    assert "picked on" not in made.manuscript + made.lab_report
    assert "“m3”, but no model has that name" in words(made.lab_report)


def test_the_paper_says_when_the_people_agree_too_little(tmp_path):
    made = report_on(tmp_path, coded({"Ana": 0.5, "Ben": 0.5, "gpt": 0}), models="gpt")

    assert "agreed too little for the model to be judged" in words(made.manuscript)


@pytest.mark.parametrize("style", ["apa", "ama"])
def test_one_coder_and_a_reference_are_not_called_two_raters_nor_named(tmp_path, style):
    table = coded({"Maria": 0.1, "Dr Okafor": 0})

    made = report_on(tmp_path, table, reference="Dr Okafor", report={"style": style})

    paper = words(made.manuscript)
    assert "One coder rated 120 items that also had a reference standard." in paper
    assert not any(word in paper for word in ("Maria", "Okafor", "Two coders", "reliability was"))
    assert "Maria" in made.tables["reference_categories.csv"]


def test_shares_need_no_majority_on_any_item(tmp_path):
    table = coded({"gpt": 0}).assign(Ana="a", Ben="b")
    table.loc[40:, ["Ana", "Ben"]] = None

    made = report_on(tmp_path, table, models="gpt", categories=list("abc"), sample={"random": True})

    assert made.tables["corrected_shares.csv"].count("50.0") == 4  # a and b, sampled and corrected


@pytest.mark.parametrize(
    ("n_variables", "weak_code"),
    [
        (3, "Its agreement on “d” was below .60"),
        (5, "For v0, the model’s agreement for “d” was below the standard"),
    ],
)
def test_with_several_variables_the_paper_names_the_best_model_and_its_weak_code(
    tmp_path, n_variables, weak_code
):
    table = coded({"A": 0.1, "B": 0.1, "m1": 0, "m2": 0.6}, 400, (0.35, 0.3, 0.3, 0.05))
    table["m1"] = table["m1"].replace("d", "c")
    long = table.rename_axis("item").reset_index().melt("item", var_name="rater")
    long = long.assign(**dict.fromkeys((f"v{n}" for n in range(n_variables)), long.pop("value")))
    long.to_csv(tmp_path / "ratings.csv", index=False)
    config = Config.model_validate({"files": "ratings.csv", "models": "m*"})

    paper = words(reported(tmp_path, config).manuscript)

    assert "The best model, m1, met our criteria" in paper
    assert weak_code in paper


def test_the_method_says_that_unanswered_items_were_left_out(tmp_path):
    table = on_a_sample({"Ana": 0.1, "Ben": 0.1, "gpt": 0.1}, "gpt", n=900)

    paper = words(report_on(tmp_path, table, models="gpt").manuscript)

    assert "Items for which a model gave no answer were left out" in paper


def test_raters_without_a_name_are_not_claimed_to_be_different_models(tmp_path):
    table = coded({"Key": 0, "gpt-long": 0.1, "gpt-short": 0.2})

    paper = words(report_on(tmp_path, table, models="gpt*", reference="Key").manuscript)

    assert "Two models or prompts, gpt-long and gpt-short," in paper
