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
