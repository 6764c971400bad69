"""A large table is shrunk to its distinct rows, which must change no figure."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import irrflow
from irrflow.readers.ratings import alike_rows
from irrflow.stats.arrays import renumbered, row_keys

STEPS = np.array(["low", "mid", "high", "top"])


def held_as(form, codes, gaps):
    wide = pd.DataFrame(STEPS[codes]).mask(gaps)
    if form == "long":
        rows = (
            wide.rename_axis("id")
            .reset_index()
            .melt("id", var_name="who")
            .sample(frac=1, random_state=1)
        )
        return rows.astype({"id": str}), {"item": "id", "rater": "who", "value": "value"}
    return {
        "words": wide,
        "categoricals": wide.astype(pd.CategoricalDtype(STEPS, ordered=True)),
        "integers": codes.astype(np.int8) * 60 - 100,
        "floats": np.where(gaps, np.nan, codes - 2.0),
        "halves": np.where(gaps, np.nan, codes / 2),
        "nullable": pd.DataFrame(codes, dtype="Int64").mask(gaps),
        "mixed": pd.DataFrame(
            {"a": codes[:, 0], "b": codes[:, 1] + 0.0, "c": codes[:, 2].astype(str)}
        ),
    }[form], {}


@pytest.mark.parametrize(
    "form", ["words", "categoricals", "integers", "floats", "halves", "nullable", "mixed", "long"]
)
@pytest.mark.parametrize("coefficient", [irrflow.conger_kappa, irrflow.krippendorff_alpha])
@pytest.mark.parametrize("raters", [3, 8])
def test_every_form_gives_the_figures_of_the_unshrunk_table(form, coefficient, raters, monkeypatch):
    rng = np.random.default_rng(1)
    codes = np.where(
        rng.random((3000, raters)) < 0.7,
        rng.integers(4, size=(3000, 1)),
        rng.integers(4, size=(3000, raters)),
    )
    data, columns = held_as(form, codes, rng.random(codes.shape) < 0.2)

    shrunk = coefficient(data, **columns)
    monkeypatch.setattr(alike_rows, "FEWEST_CELLS", 10**9)
    whole = coefficient(data, **columns)

    assert shrunk.n_items == whole.n_items
    assert (shrunk.estimate, *shrunk.ci) == pytest.approx((whole.estimate, *whole.ci))


COEFFICIENTS = {
    "Conger": irrflow.conger_kappa,
    "Fleiss": partial(irrflow.fleiss_kappa, weights="linear"),
    "Gwet": irrflow.gwet_ac1,
    "ordinal": partial(irrflow.krippendorff_alpha, level="ordinal"),
    "interval": partial(irrflow.krippendorff_alpha, level="interval"),
    "ratio": partial(irrflow.krippendorff_alpha, level="ratio"),
    "within 1": partial(irrflow.percent_agreement, tolerance=1),
}


@pytest.mark.parametrize("name", COEFFICIENTS)
@pytest.mark.parametrize(("raters", "steps"), [(2, 30), (5, 12), (12, 4), (40, 2), (30, 25)])
def test_a_team_of_any_size_gives_the_figures_of_the_unshrunk_table(
    name, raters, steps, monkeypatch
):
    rng = np.random.default_rng(raters)
    shape = (max(15_000 // raters, 1000), raters)
    truth, guess = rng.integers(steps, size=(shape[0], 1)), rng.integers(steps, size=shape)
    table = np.where(rng.random(shape) < 0.9, truth, guess).astype(float)
    table[rng.random(shape) < 0.1] = np.nan
    table[:, 0] = table[:, 0].clip(1)  # so that columns differ in their labels
    rows = pd.DataFrame(table).reset_index().melt("index").dropna().sample(frac=1, random_state=0)

    shrunk = [
        COEFFICIENTS[name](table),
        COEFFICIENTS[name](rows, item="index", rater="variable", value="value"),
    ]
    monkeypatch.setattr(alike_rows, "FEWEST_CELLS", 10**9)
    whole = COEFFICIENTS[name](table)

    for one in shrunk:
        assert one.n_items == whole.n_items
        assert (one.estimate, one.se, one.p, *one.ci, *one.ci_conventional) == pytest.approx(
            (whole.estimate, whole.se, whole.p, *whole.ci, *whole.ci_conventional)
        )


def test_a_repeated_rating_in_a_large_long_table_is_still_refused():
    rows = pd.DataFrame({"item": np.arange(8000) // 2, "rater": np.arange(8000) % 2, "value": "x"})
    rows.loc[8000] = [5, 1, "y"]

    with pytest.raises(irrflow.InputError, match="more than once"):
        irrflow.cohen_kappa(rows, item="item", rater="rater", value="value")


def test_hundreds_of_categories_give_the_figures_of_statsmodels():
    item = np.arange(900)
    first = item % 300
    second = np.where(item % 101 == 0, first, (first * 7 + item // 300 + 1) % 300)

    result = irrflow.reliability(np.column_stack([first, second]), level="nominal")

    # statsmodels 0.15.0: cohens_kappa's kappa, std_kappa and pvalue_two_sided
    kappa = result["cohen_kappa"]
    assert (kappa.estimate, kappa.se, kappa.p) == pytest.approx(
        (0.006688963211, 0.003324017578, 0.000520597364), rel=1e-6
    )
    assert "more than 100 categories" in result["stuart_maxwell"].undefined


@pytest.mark.parametrize("bound", [7, 10**9])
def test_dense_and_sparse_keys_are_numbered_as_numpy_does(bound):
    rng = np.random.default_rng(bound)
    keys, other = rng.integers(2, bound, 200), rng.integers(-1, 3, 200)

    np.testing.assert_equal(renumbered(keys), np.unique(keys, return_inverse=True))
    rows = np.unique(np.column_stack([keys, other]), axis=0, return_inverse=True)[1]
    np.testing.assert_equal(row_keys([keys, other]), rows.ravel())
