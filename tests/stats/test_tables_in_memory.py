"""Tables as NumPy and pandas leave them. All data are simulated."""

import numpy as np
import pandas as pd
import pytest

import irrflow

# Agreement is 42 of 50 and chance (25 × 23 + 25 × 27) / 50², so kappa is (.84 − .5) / .5.
CODES = np.array([(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 3 + [(0, 0)] * 22)
KAPPA = 0.68


@pytest.mark.parametrize("copies", [1, 100])
def test_a_gap_that_an_array_of_words_turned_into_text_is_still_a_gap(copies):
    rows = np.array(["no", "yes"])[CODES].tolist() + [["yes", np.nan]] * 30

    found = irrflow.cohen_kappa(np.array(rows * copies))

    assert (found.estimate, found.n_items) == (pytest.approx(KAPPA), 50 * copies)


def test_nan_is_a_label_where_the_categories_list_it():
    words = np.array(["zh", "nan"])[CODES]

    assert irrflow.cohen_kappa(words, categories=["zh", "nan"]).estimate == pytest.approx(KAPPA)


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize("other", ["float32", "float64", "object"])
def test_tenths_are_the_same_codes_in_floats_of_any_width(other, copies):
    tenths = pd.DataFrame(np.tile(CODES, (copies, 1)) / 10 + 0.2).round(1)

    found = irrflow.cohen_kappa(tenths.astype({0: "float32", 1: other}), categories=[0.2, 0.3])

    assert found.estimate == pytest.approx(KAPPA)


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        (CODES.T, "transpose"),
        (pd.DataFrame(CODES).reset_index(), "holds ids"),
        (pd.DataFrame(CODES).rename(index="clip {}".format).reset_index(), "holds ids"),
    ],
)
def test_a_table_that_is_probably_laid_out_otherwise_draws_a_warning(table, doubt):
    with pytest.warns(UserWarning, match=doubt):
        irrflow.krippendorff_alpha(table)


@pytest.mark.filterwarnings("error")
def test_rankings_sorted_by_the_first_rater_draw_none():
    ranks = np.arange(1, 31)
    table = pd.DataFrame({"Ana": ranks, "Ben": ranks, "Cy": ranks[::-1]})

    assert irrflow.icc(table).n_items == 30


def test_an_error_names_the_keyword_and_not_the_commands_option():
    with pytest.raises(irrflow.InputError, match=r"with categories=\."):
        irrflow.cohen_kappa(
            np.array(["mid", "lo", "hi"])[CODES + np.arange(50)[:, None] % 2], "linear"
        )


def long_codes():
    wide = pd.DataFrame(CODES, columns=["Ana", "Ben"]).rename_axis("id").reset_index()
    return wide.melt("id", var_name="coder").astype({"id": str}).astype({"id": object})


@pytest.mark.parametrize(
    ("column", "respell"),
    [("id", "{} ".format), ("id", int), ("coder", str.lower), ("coder", " {}".format)],
)
def test_ids_and_names_are_matched_as_they_are_in_a_file(column, respell):
    long = long_codes()
    long.loc[80:, column] = long.loc[80:, column].map(respell)

    found = irrflow.reliability(long, "nominal", item="id", rater="coder", value="value")

    assert (found.n_items, [one.name for one in found.raters]) == (50, ["Ana", "Ben"])
    assert found.headline.estimate == pytest.approx(KAPPA)


def test_the_parts_of_an_id_do_not_run_into_one_another():
    long = long_codes().assign(trial="c")
    long.loc[long["id"] == "0", ["id", "trial"]] = "a / b", "c"
    long.loc[long["id"] == "1", ["id", "trial"]] = "a", "b / c"

    found = irrflow.cohen_kappa(long, item=["id", "trial"], rater="coder", value="value")

    assert (found.n_items, found.estimate) == (50, pytest.approx(KAPPA))


@pytest.mark.parametrize(
    "given",
    [
        lambda site: site[::-1],
        lambda site: pd.concat([pd.Series({"not rated": "North"}), site]),
        lambda site: site.reset_index(drop=True),
    ],
    ids=["in another order", "with more items", "with row numbers"],
)
def test_a_series_of_groups_is_matched_to_its_items(given):
    data = pd.DataFrame([*CODES, *[(0, 0), (1, 1)] * 10]).rename(index="clip {}".format)
    site = pd.Series(["North"] * 50 + ["South"] * 20, data.index)

    found = irrflow.reliability(data, "nominal", group=given(site))

    kappas = {one.group: one.estimates[0].estimate for one in found.groups}
    assert kappas == pytest.approx({"North": KAPPA, "South": 1})


def test_a_series_that_lacks_some_of_the_items_is_refused():
    data = pd.DataFrame(CODES).rename(index="clip {}".format)
    child = pd.Series(np.arange(50) // 5, [*data.index[1:], "another"])

    with pytest.raises(irrflow.InputError, match="index"):
        irrflow.cohen_kappa(data, cluster=child)


@pytest.mark.parametrize("size", [0.001, 1, 1000])
def test_a_tolerance_holds_for_narrow_floats_as_they_were_typed(size):
    typed = (np.array([[1, 2], [2, 3], [3, 4], [4, 5], [0, 0], [6, 8]]) * size / 10).round(6)

    found = irrflow.percent_agreement(typed.astype("float32"), tolerance=size / 10)

    assert found.estimate == pytest.approx(5 / 6)


def test_a_missing_duration_is_a_gap():
    seconds = pd.DataFrame({"Ana": [1, 2, 3, None], "Ben": [1, 3, 3, 4]})

    found = irrflow.icc(seconds.apply(pd.to_timedelta, unit="s"))

    # The mean squares of items, raters and error are 13/6, 1/6 and 1/6.
    assert (found.n_items, found.estimate) == (3, pytest.approx(12 / 14))


@pytest.mark.parametrize("copies", [1, 1000])
def test_cells_that_hold_lists_need_their_level(copies):
    cells = [["x"], ["x", "y"], ["y"]] * copies
    data = pd.DataFrame(dict.fromkeys(["Ana", "Ben", "Cy"], cells))

    with pytest.raises(irrflow.InputError, match="multi"):
        irrflow.fleiss_kappa(data)
    assert irrflow.reliability(data, "multi").headline.estimate == 1


def test_a_measure_takes_the_scale_of_ordered_categoricals():
    scale = pd.CategoricalDtype(["never", "sometimes", "often"], ordered=True)
    steps = {"p": [0, 1, 1, 2, 2, 2], "q": [1, 0, 2, 1, 2, 2]}
    parts = {name: pd.Categorical.from_codes(codes, dtype=scale) for name, codes in steps.items()}
    long = pd.DataFrame({"id": [1, 1, 2, 2, 3, 3], "coder": ["Ana", "Ben"] * 3, **parts})

    total = irrflow.measure(long, "sum(p, q)", item="id", rater="coder")

    assert total.headline.estimate == 1  # both coders' totals are 3, 5 and 6


@pytest.mark.parametrize("other", ["float32", "Float32", "float64", "category"])
@pytest.mark.parametrize("kind", ["float32", "Float32"])
def test_a_narrow_float_is_the_number_that_was_typed(kind, other):
    table = pd.DataFrame({"Ana": [0.1, 0.4, 0.7, 2.0, None], "Ben": [0.4, 0.7, 1.0, 3.0, 1.0]})
    narrow = table.astype({"Ben": "float32"} if other == "category" else {})
    narrow = narrow.astype({"Ana": kind, "Ben": other})
    before = narrow.copy()

    assert irrflow.percent_agreement(narrow, tolerance=0.3).estimate == 3 / 4
    pd.testing.assert_frame_equal(narrow, before)


def test_a_measure_adds_an_ordered_categorical_to_a_score():
    steps = pd.Categorical.from_codes([0, 1, 1, 2, 2, 2], ["low", "some", "much"], ordered=True)
    scores = [2.5, 1.5, 4, 3, 7, 7]
    long = pd.DataFrame(
        {"id": [1, 1, 2, 2, 3, 3], "coder": ["Ana", "Ben"] * 3, "p": steps, "q": scores}
    )

    total = irrflow.measure(long, "sum(p, q)", item="id", rater="coder")

    assert total.headline.estimate == 1  # both coders' totals are 3.5, 6 and 10
