"""Repeated readings and comparisons, and what the report says of them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from design_studies import manuscript_of, publication_of, results_of, sessions
from hypothesis import given
from hypothesis import strategies as st
from model_studies import words

import irrflow
from irrflow.cli.facets_summary import show_facets
from irrflow.cli.terminal import out
from irrflow.model.facets import find
from irrflow.stats.difference import Jackknife, difference

LONG = {"item": "item", "rater": "rater"}
BOTH = {"size": {"level": "interval"}, "seen": {}}


def test_repeatability_and_its_relatives():
    # Ana's variances are 2, 0 and 8, at means of 10, 20 and 40.
    table = pd.DataFrame(
        {
            "item": [1, 1, 2, 2, 3, 3],
            "rater": "Ana",
            "trial": [1, 2] * 3,
            "x": [9, 11, 20, 20, 38, 42],
        }
    )

    result = irrflow.reliability(table, "interval", value="x", occasion="trial", **LONG)

    found = {one.statistic: one.estimate for one in result.intra_rater[0].estimates}
    assert found["sem_within"] == pytest.approx((10 / 3) ** 0.5)
    assert found["repeatability"] == pytest.approx(1.96 * (20 / 3) ** 0.5)
    assert found["within_subject_cv"] == pytest.approx(((2 / 100 + 8 / 1600) / 3) ** 0.5)
    assert irrflow.apa(result).startswith("Intrarater reliability was")


def test_later_readings_change_neither_the_headline_nor_its_interval(tmp_path):
    table = sessions()

    repeated = results_of(tmp_path, table, variables=BOTH, occasion="session")
    once = results_of(tmp_path, table[table.session == "1"], variables=BOTH)

    for name in BOTH:
        assert repeated[name].headline == once[name].headline


def test_a_rater_who_contradicts_themselves_is_flagged_alone(tmp_path):
    table = sessions(60, noise=0.1)
    table.loc[(table.rater == "Ben") & (table.session == "2"), "seen"] = ["yes", "no"] * 30

    result = results_of(tmp_path, table, variables=["seen"], occasion="session")["seen"]

    assert result.verdict == "met"
    assert [one.raters for one in result.findings if one.topic == "within_rater"] == [("Ben",)]


def test_a_models_runs_with_own_weights_and_an_answer_outside_the_codebook(tmp_path):
    table = sessions(raters=("Ana", "Ben", "gpt"))
    table.loc[table.index[-1], "seen"] = "I cannot say"
    variables = {"seen": {"categories": ["no", "yes"], "weights": [[1, 0], [0, 1]]}}

    result = results_of(tmp_path, table, variables=variables, occasion="session", models="gpt")

    runs = table[table.rater == "gpt"].pivot(index="item", columns="session", values="seen")
    own = result["seen"].intra_rater[-1]
    assert find(own.estimates, "percent_agreement").estimate == (runs["1"] == runs["2"]).mean()


def test_a_difference_does_not_depend_on_the_order_of_the_rows(tmp_path):
    table = sessions(300, occasions="1")

    first, second = (
        results_of(tmp_path, rows, variables=["seen"], group_by="site")["seen"].differences[0]
        for rows in (table, table.sample(frac=1, random_state=0))
    )

    assert first.estimates[0].ci == pytest.approx(second.estimates[0].ci)


def test_a_small_group_without_a_disagreement_proves_nothing():
    # 20 of 20 against 180 of 200: Fisher's exact test gives p = .23.
    codes = np.vstack([[[0, 0], [1, 1]] * 100, [[0, 1], [1, 0]] * 10])

    result = irrflow.reliability(codes, group=["small"] * 20 + ["large"] * 200)

    (found,) = result.differences[0].estimates
    assert not found.ci_conventional[0] < 0 < found.ci_conventional[1]
    assert found.ci[0] < 0 < found.ci[1]


def test_groups_with_the_same_ids_are_pointed_out(tmp_path):
    settings = {"item": ["item", "session"], "group_by": "session", "variables": ["seen"]}

    result = results_of(tmp_path, sessions(), **settings)["seen"]

    assert "recurring_ids" in [one.topic for one in result.findings]


def of_mean(values, limits=None):
    found = Jackknife.of(lambda keep: float(values[keep].mean()), np.arange(len(values)))
    return Jackknife(found.value, found.blocks, found.deviation, limits)


def test_the_jackknife_of_means_is_the_paired_t_test():
    # scipy.stats.ttest_rel gives t = 2.449 with 3 df: differences 0, 1, 1, 2 have an SE of √(1/6).
    first, second = np.array([1.0, 3, 4, 9]), np.array([1.0, 2, 3, 7])

    found = difference("icc_2_1", of_mean(first), of_mean(second), 0.95, conventional=True)

    assert (found.estimate, found.se, found.p) == pytest.approx((1, 6**-0.5, 0.0917), abs=1e-4)


@given(st.integers(0, 10_000), st.floats(0, 1))
def test_p_is_significant_just_where_the_interval_leaves_out_zero(seed, shift):
    rng = np.random.default_rng(seed)
    sides = [rng.normal(size=20) + shift, rng.normal(size=20)]
    first, second = (of_mean(one, tuple(one.mean() + rng.random(2) * [-0.6, 0.6])) for one in sides)

    found = difference("icc_2_1", first, second, 0.95)

    assert (found.p < 0.05) == (not found.ci[0] <= 0 <= found.ci[1])


def test_the_method_counts_readers_and_scans_once(tmp_path):
    table = sessions(60, ("Ana", "Ben", "Cy", "Di"))
    study = {"raters": "radiologists", "items": "scans"}

    text = manuscript_of(tmp_path, table, variables=BOTH, occasion="session", study=study)

    assert "Four radiologists rated 60 scans" in text
    assert "Each of the radiologists rated the scans on two occasions" in text
    assert "Within Coder D" in text
    assert not {"Ana", "Ben", "Cy", "Di"} & set(text.split())


def test_one_coder_twice_is_never_called_interrater(tmp_path):
    table = sessions(raters=["Ana"])

    made = publication_of(tmp_path, table, variables=BOTH, occasion="session")

    text = words(made.manuscript)
    method = text[text.index("Method") : text.index("References")]
    assert "One coder rated 40 items on two occasions." in method
    assert "interrater" not in method.lower()


def test_the_method_defines_each_measure_and_plots_the_totals_decision_study(tmp_path):
    measures = {"total": "sum(a, b, c) reverse b", "seeing": "share(seen=yes) per child"}
    variables = {name: {"level": "ordinal"} for name in "abc"} | {"seen": {}}

    made = publication_of(tmp_path, sessions(occasions="1"), variables=variables, measures=measures)

    text = words(made.manuscript)
    assert "total was the sum of a, b, and c (b reverse-scored)" in text
    assert "seeing was the proportion of each child’s items with seen rated “yes”" in text
    assert "total_decision_study.svg" in made.figures
    assert {"components.csv", "decision_study.csv"} <= made.tables.keys()


def test_a_sample_coded_again_is_not_taken_for_the_double_coded_items(tmp_path):
    table = sessions(60)
    is_ana, is_first = table.rater == "Ana", table.session == "1"
    table = table[np.where(is_ana, is_first | (table.item >= 30), is_first & (table.item < 30))]

    text = manuscript_of(tmp_path, table, variables=["seen"], occasion="session")

    assert "One of the coders rated 30 items on two occasions" in text


def test_gaps_show_in_the_count_of_repeated_items_and_in_the_iccs_note(tmp_path):
    table = sessions(60, ("Ana", "Ben", "Cy"))
    table.loc[(table.rater == "Ana") & (table.item < 5), "size"] = None

    text = manuscript_of(tmp_path, table, variables=BOTH, occasion="session")

    assert "rated 55 to 60 items on two occasions, depending on the variable" in text
    assert "where ratings were missing, by restricted maximum likelihood" in text


def test_the_error_between_raters_has_limits():
    # Every pair differs by 2, so SEM² = 2 on 10 df; χ² is 3.247 and 20.483 at 2.5% and 97.5%.
    first = np.arange(10.0) * 5
    scores = np.column_stack([first, first, first + 2, first + 2]).ravel()
    table = sessions(10).assign(size=scores)

    result = irrflow.reliability(table, "interval", value="size", occasion="session", **LONG)

    limits = np.sqrt(20 / np.array([20.483, 3.247]))
    assert result["sem_agreement"].ci == pytest.approx(limits, rel=1e-3)
    assert result["smallest_detectable_change"].ci == pytest.approx(2.772 * limits, rel=1e-3)


def test_check_shows_the_detectable_change_between_raters_too():
    result = irrflow.reliability(sessions(), "interval", value="size", occasion="session", **LONG)

    with out.capture() as printed:
        show_facets(result)

    sem = result["sem_agreement"].estimate
    shown = " ".join(printed.get().split())
    assert f"Between raters {sem:.2f} {1.96 * 2**0.5 * sem:.2f}" in shown


@pytest.mark.parametrize(
    ("settings", "is_shuffled", "is_flagged"),
    [({}, False, True), ({}, True, False), ({"cluster": "item"}, False, False)],
)
def test_sessions_taken_for_items_are_pointed_out(tmp_path, settings, is_shuffled, is_flagged):
    table = sessions(60)
    if is_shuffled:  # the second session shows other things under the same ids
        later = table.session == "2"
        table.loc[later, "item"] = np.random.default_rng(0).permutation(60)[table.item[later]]

    results = results_of(tmp_path, table, item=["item", "session"], variables=BOTH, **settings)

    for result in results.values():
        assert ("recurring_ids" in [one.topic for one in result.findings]) == is_flagged


def test_ama_puts_the_interval_of_g_in_parentheses(tmp_path):
    settings = {"level": "interval", "variables": list("abc"), "report": {"style": "ama"}}

    text = manuscript_of(tmp_path, sessions(occasions="1"), measures={"t": "a+b+c"}, **settings)

    assert re.search(r"G ?= 0\.\d+ \(95% CI, 0\.\d+-0\.\d+\); the largest", text)


@pytest.mark.parametrize("raters", [("Ana",), ("Ana", "Ben")])
def test_readings_that_took_several_days_are_still_two_readings(tmp_path, raters):
    table = sessions(raters=raters)
    day = 1 + table["item"] % 3 + 10 * (table["session"] == "2")
    dated = table.assign(session=day.map("2027-03-{:02}".format))

    by_round, by_date = (
        results_of(tmp_path, one, variables=BOTH, occasion="session") for one in (table, dated)
    )

    def figures(result):
        return [replace(one, pair=None) for own in result.intra_rater for one in own.estimates]

    for name in BOTH:
        assert figures(by_date[name]) == figures(by_round[name]) != []
        assert by_date[name].by_occasion == by_round[name].by_occasion
        assert by_date[name].differences == by_round[name].differences
    assert "on two occasions" in manuscript_of(tmp_path, dated, variables=BOTH, occasion="session")


@pytest.mark.parametrize("n_late", [15, 40])
def test_first_readings_from_different_occasions_are_pointed_out_if_it_matters(tmp_path, n_late):
    table = sessions()
    table = table[(table.rater != "Ben") | (table.session != "1") | (table["item"] >= n_late)]
    late = table.assign(size=table["size"] + 6 * (table.session == "2"))
    settings = {"variables": {"size": {"level": "interval"}}, "occasion": "session"}

    findings = results_of(tmp_path, late, **settings)["size"].findings

    assert [one.message[:12] for one in findings if one.topic == "out_of_step"] == [
        f"For {n_late} items"
    ]
    assert "different occasions" in manuscript_of(tmp_path, late, **settings)
    # Where nothing changed, the items that are in step show that no harm was done.
    assert ("different occasions" in manuscript_of(tmp_path, table, **settings)) == (n_late == 40)


def test_one_repeated_item_gives_no_measurement_error(tmp_path):
    table = sessions()
    table = table[(table.session == "1") | (table["item"] == 0)]

    text = manuscript_of(tmp_path, table, variables=BOTH, occasion="session")

    assert "smallest detectable change was" not in text


def test_one_coders_groups_are_compared_in_the_manuscript(tmp_path):
    table = sessions(80, raters=("Ana",), noise=0)
    table.loc[(table.site == "S") & (table.session == "2"), "seen"] = ["yes", "no"] * 20

    text = manuscript_of(tmp_path, table, variables=["seen"], occasion="session", group_by="site")

    assert "Intrarater reliability was higher in the group “N” (κ = 1.00)" in text
    assert "Interrater" not in text


def test_weights_are_not_called_the_authors_own_unless_they_are(tmp_path):
    table = sessions(raters=("Ana", "Ben", "Cy"), occasions=("1",)).astype({"a": object})
    table.loc[::9, "a"] = "N/A"

    text = manuscript_of(
        tmp_path, table, variables={"a": {"level": "ordinal", "off_scale": ["N/A"]}}
    )

    assert "alpha with the quadratic metric" in text
    assert "by the authors" not in text


def test_a_table_of_counts_says_nothing_of_who_the_raters_were(tmp_path):
    table = pd.DataFrame({"item": range(40), "calm": np.arange(40) % 6})
    table["tense"] = 5 - table["calm"]

    text = manuscript_of(tmp_path, table, rater=None, count_columns=["calm", "tense"])

    assert "Five coders per item rated 40 items." in text
    assert not re.search("changing team|its own raters|every rater rated", text)


def test_agreement_is_called_a_mean_over_items_where_their_ratings_differ_in_number(tmp_path):
    table = sessions(raters=("Ana", "Ben", "Cy"), occasions=("1",))

    even, uneven = (manuscript_of(tmp_path, one, variables=["seen"]) for one in (table, table[1:]))

    assert ("averaged over items" in even, "averaged over items" in uneven) == (False, True)
