"""Measures, against arithmetic that is shown here or done by pandas."""

import numpy as np
import pandas as pd
import pytest
from design_studies import configured, results_of, sessions

import irrflow
from irrflow.assess.measures import of_settled
from irrflow.model.errors import InputError
from irrflow.pipeline.measures import derived
from irrflow.pipeline.study import ingest_study
from irrflow.settings.measures import Measure

SCORES = {name: {"level": "interval"} for name in "abc"}


def measured(folder, table, formula, **settings):
    config = configured(folder, table, measures={"m": formula}, **settings)
    (ratings,) = derived(ingest_study(config, folder), config)
    return ratings


def values(ratings):
    occasions = [()] * len(ratings.item) if ratings.occasion is None else zip(ratings.occasion)
    return {
        (ratings.items[item], ratings.raters[rater], *occasion): value
        for item, rater, occasion, value in zip(
            ratings.item, ratings.rater, occasions, ratings.value, strict=True
        )
    }


def rows(text):
    header, *lines = (line.split() for line in text.strip().splitlines())
    return pd.DataFrame(lines, columns=header).replace("_", "")


@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        (
            "Sum(a, b (x)) reverse a per child",
            {"sum": ["a", "b (x)"], "reverse": "a", "per": "child"},
        ),
        ("a + b", {"sum": ["a", "b"]}),
        ("share(seen=yes, seen=maybe)", {"share": {"seen": ["yes", "maybe"]}}),
    ],
)
def test_a_formula_says_what_the_config_does(formula, settings):
    assert Measure.model_validate(formula).model_dump() == Measure(**settings).model_dump()


def test_words_count_by_position_numbers_by_value_and_a_reversal_by_the_declared_scale(tmp_path):
    table = rows("""
        item rater word step
        1    Ana   low  0
        1    Ben   mid  5
        2    Ana   high 5
        2    Ben   _    5
    """)
    variables = {
        "word": {"level": "ordinal", "categories": ["low", "mid", "high"]},
        "step": {"level": "ordinal", "categories": ["0", "5", "10"]},
    }

    found = measured(tmp_path, table, "sum(word, step) reverse step", variables=variables)

    assert values(found) == {("1", "Ana"): 1 + 10, ("1", "Ben"): 2 + 5, ("2", "Ana"): 3 + 5}
    assert [note.count for note in found.notes] == [1]
    assert not found.findings


def test_a_reversal_without_a_declared_scale_says_which_it_took(tmp_path):
    found = measured(tmp_path, sessions(occasions="1"), "sum(a..c) reverse b", variables=SCORES)

    assert "scale of 1 to 5" in found.findings[-1].message


def test_a_part_that_runs_the_other_way_is_pointed_out_until_it_is_reversed(tmp_path):
    table = sessions(occasions="1").assign(b=lambda rows: 6 - rows.b)
    variables = {name: {"level": "interval", "range": [1, 5]} for name in "abc"}

    forgotten = measured(tmp_path, table, "sum(a..c)", variables=variables)
    mended = measured(tmp_path, table, "sum(a..c) reverse b", variables=variables)

    assert forgotten.findings[0].message.startswith("“b” falls as the other parts rise")
    assert not mended.findings


def test_a_skipped_trial_is_no_disagreement(tmp_path):
    table = rows("""
        child trial rater session gaze
        x     1     Ana   1       2
        x     2     Ana   1       4
        x     3     Ana   1       9
        x     1     Ben   1       2
        x     2     Ben   1       4
        x     1     Ana   2       3
        x     2     Ana   2       5
        x     1     Ben   2       7
        y     1     Ana   1       1
        y     2     Ana   1       6
    """)
    layout = {"item": ["child", "trial"], "occasion": "session", "level": "interval"}

    found = measured(tmp_path, table, "sum(gaze) per child", variables=["gaze"], **layout)

    # Ben's second reading of x lacks trial 2, so it has no score.
    wanted = {("x", "Ana", 0): 6, ("x", "Ben", 0): 6, ("x", "Ana", 1): 8, ("y", "Ana", 0): 7}
    assert values(found) == wanted


def test_a_model_that_skips_items_leaves_the_coders_scores_alone(tmp_path):
    table = sessions(raters=("Ana", "Ben", "gpt"), occasions="1")
    table = table[(table.rater != "gpt") | (table.item > 0)]

    found = values(measured(tmp_path, table, "mean(a) per child", variables=SCORES, models="gpt"))

    wanted = table.groupby(["child", "rater"]).a.mean().drop((0, "gpt"))
    assert found == pytest.approx({(str(child), who): x for (child, who), x in wanted.items()})


def test_a_measure_can_be_per_another_part_of_the_id_than_the_cluster(tmp_path):
    table = sessions(occasions="1")
    settings = {"item": ["child", "item"], "cluster": "site", "variables": ["seen"]}

    found = values(measured(tmp_path, table, "count(seen=YES) per child", **settings))

    wanted = (table.seen == "yes").groupby([table.child, table.rater]).sum()
    assert found == {(str(child), who): n for (child, who), n in wanted.items()}


def test_decimals_added_in_another_order_are_no_disagreement(tmp_path):
    table = rows("""
        item rater a   b   c
        1    Ana   0.1 0.2 0.3
        1    Ben   0.3 0.2 0.1
    """)

    assert len(set(measured(tmp_path, table, "sum(a..c)", variables=SCORES).value)) == 1


@pytest.mark.parametrize(
    ("measures", "words"),
    [
        ({"m": "sum(a, sizee)"}, 'Did you mean "size"'),
        ({"m": "sum(a, seen)"}, r"count\(seen=yes\)"),
        ({"m": "count(seen=yse)"}, "Choose from: no, yes"),
        ({"m": "sum(a, b) reverse c"}, 'names "c"'),
        ({"A": "sum(a, b)"}, "has the name of a variable"),
    ],
)
def test_a_wrong_measure_is_explained(tmp_path, measures, words):
    variables = SCORES | {"size": {}, "seen": {}}

    with pytest.raises(InputError, match=words):
        results_of(tmp_path, sessions(occasions="1"), variables=variables, measures=measures)


def test_every_door_gives_the_icc_of_the_row_sums(tmp_path):
    table = sessions(raters=("Ana", "Ben", "Cy"), occasions="1").sample(frac=0.9, random_state=1)
    by_hand = table.assign(total=table.a + 6 - table.b + table.c)
    layout, formula = {"item": "item", "rater": "rater"}, "sum(a, b, c) reverse b"

    from_files = results_of(tmp_path, table, variables=SCORES, measures={"m": formula})["m"]
    from_python = irrflow.measure(table, formula, **layout)

    wanted = irrflow.icc(by_hand, value="total", **layout).estimate
    assert from_files.headline.estimate == pytest.approx(wanted, abs=1e-6)
    assert from_python.headline.estimate == pytest.approx(wanted, abs=1e-6)
    assert from_python.components == pytest.approx(from_files.components, abs=1e-4)


def test_an_unsettled_item_leaves_its_participant_without_a_final_score(tmp_path):
    table = sessions(occasions="1")
    measure = measured(tmp_path, table, "share(seen=yes) per child", variables=["seen"]).measure
    settled = {"seen": {"1": "yes", "2": "no", "3": "yes", "4": "yes", "5": None}}

    found = of_settled(measure, settled, dict(zip("12345", "xxxyy", strict=True)))

    assert found == {"x": pytest.approx(2 / 3)}
    lengths = dict(zip("12345", (1, 6, 1, 1, 1), strict=True))
    assert of_settled(measure, settled, dict(zip("12345", "xxxyy", strict=True)), lengths) == {
        "x": 2 / 8
    }


def test_the_raters_needed_are_the_first_whose_phi_meets_the_standard(tmp_path):
    table = sessions(80, "ABCDEF", "1", noise=0.9)
    table = table[np.isin((table.item - table.rater.map(ord)) % 6, (0, 1))]
    measures = {"m": {"mean": ["a", "b", "c"], "standard": 0.85}}

    result = results_of(tmp_path, table, variables=SCORES, measures=measures)["m"]

    phis = [one.estimates[1].estimate for one in result.decision_study if one.n_parts == 3]
    assert result.needed.statistic == "phi_coefficient"
    assert phis[result.needed.raters - 2] < 0.85 <= phis[result.needed.raters - 1]
    assert sum(result.needed.error_shares.values()) == pytest.approx(1)


def test_a_settled_mean_between_two_steps_counts_but_a_code_off_the_scale_does_not(tmp_path):
    variables = {name: {"level": "ordinal"} for name in "ab"}
    measure = measured(tmp_path, sessions(occasions="1"), "a + b", variables=variables).measure

    found = of_settled(measure, {"a": {"1": "2.5", "2": "99"}, "b": {"1": "4", "2": "4"}}, {})

    assert found == {"1": 6.5}


def test_a_second_reading_of_only_some_of_a_participants_items_is_accounted_for(tmp_path):
    table = sessions()
    is_lacking = (table.session == "2") & (table.rater == "Ben") & table["item"].isin([0, 1, 4])
    settings = {"variables": SCORES, "occasion": "session"}

    ratings = measured(tmp_path, table[~is_lacking], "mean(a) per child", **settings)

    # Items 0 and 1 are the first child's, and 4 is the second's; 10 children × 2 × 2 in all.
    assert len(ratings.value) == 40 - 2
    assert [(note.text[:15], note.count) for note in ratings.notes] == [("scores left out", 2)]
