"""The Python door: the forms of data it takes, its options, its tables and its refusals."""

import doctest
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support import ROOT, find, from_counts

import irrflow
from irrflow.assess.estimator import MOST_PAIRED_RATERS
from irrflow.notation.bands import BENCHMARKS

PAIR = from_counts([[22, 4, 1], [7, 15, 3], [0, 2, 9]])
KAPPA = 0.5746624305  # statsmodels 0.15.0: cohens_kappa(counts).kappa
LONG = {"item": "essay", "rater": "coder", "value": "mark"}


def long(table):
    frame = pd.DataFrame(table).rename_axis(index="essay", columns="coder")
    return frame.stack().rename("mark").reset_index()


def team(raters=3, n=60):
    rng = np.random.default_rng(0)
    return np.digitize(rng.normal(size=(n, 1)) + rng.normal(0, 0.4, (n, raters)), [-0.5, 0.5])


@pytest.mark.parametrize(
    "data",
    [
        PAIR,
        [*PAIR.tolist(), [None, 1]],
        np.vstack([PAIR, [np.nan, 1]]),
        np.ma.masked_equal(np.vstack([PAIR, [9, 1]]), 9),
        np.array(["a", "b", "c"])[PAIR],
        {"Ana": PAIR[:, 0], "Ben": PAIR[:, 1] * 1.0},
        pd.DataFrame([*PAIR.tolist(), [None, 1]], dtype="Int64"),
        pd.DataFrame(PAIR).astype("category"),
    ],
)
def test_forms_of_wide_data(data):
    assert irrflow.cohen_kappa(data).estimate == approx(KAPPA)


def test_long_data_in_any_order():
    data = long(PAIR).sample(frac=1, random_state=0)

    assert irrflow.cohen_kappa(data, **LONG).estimate == approx(KAPPA)


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_a_repeated_rating_needs_a_rule(level):
    data = pd.concat([long(PAIR), pd.DataFrame({"essay": [0], "coder": [0], "mark": [2]})])

    with pytest.raises(irrflow.InputError, match="more than once"):
        irrflow.krippendorff_alpha(data, level, **LONG)
    first = irrflow.krippendorff_alpha(data, level, duplicates="first", **LONG)
    assert first.estimate == approx(irrflow.krippendorff_alpha(PAIR, level).estimate)


def test_ordered_categoricals_declare_the_scale():
    scale = ["low", "medium", "high"]
    data = pd.DataFrame(np.array(scale)[PAIR]).astype(pd.CategoricalDtype(scale, ordered=True))

    result = irrflow.reliability(data)

    assert (result.level, result.categories) == ("ordinal", tuple(scale))
    assert result.headline.estimate == approx(irrflow.cohen_kappa(PAIR, "quadratic").estimate)


@pytest.mark.parametrize(
    ("raters", "gaps", "level", "primary"),
    [
        (2, 0, "nominal", "cohen_kappa"),
        (3, 18, "nominal", "fleiss_kappa"),  # exactly 90% filled
        (3, 19, "nominal", "krippendorff_alpha_nominal"),
        (2, 5, "ordinal", "weighted_kappa_quadratic"),
        (3, 0, "ordinal", "krippendorff_alpha_ordinal"),
        (3, 30, "interval", "icc_2_1"),
    ],
)
def test_the_design_picks_the_headline(raters, gaps, level, primary):
    table = team(raters).astype(float)
    table[:gaps, 0] = np.nan

    result = irrflow.reliability(table, level)

    assert (result.primary, result.primary_chosen_by) == (primary, "design")


def test_the_user_can_pick_the_headline():
    result = irrflow.reliability(PAIR, "nominal", coefficient="gwet_ac1", name="tone")

    assert (result.name, result.primary, result.primary_chosen_by) == ("tone", "gwet_ac1", "user")


@pytest.mark.parametrize(
    "function",
    [irrflow.conger_kappa, irrflow.fleiss_kappa, irrflow.gwet_ac1, irrflow.brennan_prediger],
)
def test_own_weights_equal_the_named_ones(function):
    own = function(team(), [[1, 0.75, 0], [0.75, 1, 0.75], [0, 0.75, 1]])
    named = function(team(), "quadratic")

    assert (own.estimate, own.se, *own.ci) == approx((named.estimate, named.se, *named.ci))


def test_own_weights_that_merge_two_codes_make_the_headline():
    result = irrflow.reliability(PAIR, "nominal", weights=[[1, 1, 0], [1, 1, 0], [0, 0, 1]])

    assert result.primary == "weighted_kappa_custom"
    assert result.headline.estimate == approx(irrflow.cohen_kappa(PAIR // 2).estimate)


def test_tolerance_includes_its_boundary():
    data = [[0.1, 0.4], [1.0, 1.31], [2.0, 2.0], [7.3, 7.0]]

    assert irrflow.percent_agreement(data, tolerance=0.3).estimate == 3 / 4
    ordinal = irrflow.reliability(PAIR, "ordinal")
    assert ordinal["agreement_within_tolerance"].estimate == approx(62 / 63)


@pytest.mark.parametrize("function", [irrflow.cohen_kappa, irrflow.percent_agreement, irrflow.icc])
def test_copies_within_a_cluster_add_no_precision(function):
    copies = np.repeat(PAIR, 8, axis=0)
    original, naive = function(PAIR, cluster=np.arange(len(PAIR))), function(copies)

    clustered = function(copies, cluster=np.repeat(np.arange(len(PAIR)), 8))

    assert clustered.estimate == naive.estimate
    assert clustered.ci_conventional == approx(naive.ci_conventional)
    assert clustered.ci == approx(original.ci, abs=0.03)
    assert np.ptp(clustered.ci) > 2 * np.ptp(naive.ci)


def test_clusters_of_one_item_are_much_like_none():
    alone = irrflow.fleiss_kappa(team(), cluster=np.arange(60))

    assert alone.ci == approx(irrflow.fleiss_kappa(team()).ci, abs=0.005)


def test_a_long_tables_cluster_is_a_column():
    data = long(PAIR).assign(child=lambda frame: frame["essay"] // 5)

    wide = irrflow.cohen_kappa(PAIR, cluster=np.arange(63) // 5)

    assert irrflow.cohen_kappa(data, cluster="child", **LONG).ci == approx(wide.ci)


def test_each_group_is_analysed_by_itself():
    site = np.array(["north", "south"])[np.arange(60) % 2]

    groups = irrflow.reliability(team(), "nominal", group=site).groups

    assert [(group.group, group.n_items) for group in groups] == [("north", 30), ("south", 30)]
    for group in groups:
        assert group.estimates[0] == irrflow.fleiss_kappa(team()[site == group.group])


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_leaving_a_rater_out(level):
    result = irrflow.reliability(team(4), level)

    for column, rater in enumerate(result.raters):
        rest = irrflow.reliability(np.delete(team(4), column, axis=1), level)
        assert rater.without == approx(rest.headline.estimate)


def test_raters_are_described_beside_the_others():
    data = {"A": [1, 2, 3, 3], "B": [1, 2, 2, None], "C": [2, 2, 3, 1]}

    result = irrflow.reliability(data, "ordinal")

    first = result.raters[0]
    assert first.use == (1 / 4, 1 / 4, 2 / 4)
    assert first.agreement == approx((1 / 2 + 1 + 1 / 2 + 0) / 4)
    assert (first.mean, first.difference) == approx((9 / 4, (-0.5 + 0 + 0.5 + 2) / 4))
    assert find(result, "cohen_kappa", ("A", "B")).n_items == 3
    assert [(c.first, c.second, c.count) for c in result.most_confused] == [
        ("1", "2", 2),
        ("2", "3", 2),
        ("1", "3", 1),
    ]


@pytest.mark.filterwarnings("ignore:The table has")
def test_a_crowd_is_paired_only_among_its_busiest_raters():
    table = team(MOST_PAIRED_RATERS + 1, n=6).astype(float)
    table[0, 0] = np.nan

    result = irrflow.reliability(table, "nominal")

    paired = {name for one in result.estimates for name in one.pair or ()}
    assert paired == {rater.name for rater in result.raters[1:]}


@pytest.mark.parametrize(
    ("scale", "value", "band"),
    [
        ("landis_koch", 0.604, "moderate"),
        ("landis_koch", 0.605, "substantial"),
        ("koo_li", 0.75, "good"),
        ("koo_li", 0.904, "good"),
        ("krippendorff", 0.8, "reliable"),
    ],
)
def test_a_band_labels_the_printed_value(scale, value, band):
    assert BENCHMARKS[scale].band(value) == band


def test_results_become_a_frame():
    result = irrflow.reliability(PAIR, "nominal")

    frame = result.to_frame()

    assert len(frame) == len(result.estimates)
    first = frame.iloc[0]
    assert (first["statistic"], first["estimate"]) == ("cohen_kappa", approx(KAPPA))
    assert (first["ci_lower"], first["ci_upper"]) == result.headline.ci
    assert result.headline.to_frame().shape == (1, frame.shape[1])


def test_the_notebook_table_escapes_labels():
    html = irrflow.reliability(np.array(["<b>", "b", "c"])[PAIR], confidence=0.9)._repr_html_()

    assert "<td>Cohen’s kappa</td><td>.57</td>" in html
    assert "90% CI" in html
    assert "&lt;b&gt;" in html and "<b>" not in html


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: irrflow.cohen_kappa(team()), "for two raters"),
        (lambda: irrflow.cohen_kappa([1, 2, 3]), "not a table"),
        (lambda: irrflow.cohen_kappa(PAIR, "cubic"), "unknown"),
        (lambda: irrflow.cohen_kappa(PAIR, [[1, 0], [0]]), "unknown"),
        (lambda: irrflow.cohen_kappa(PAIR, 1 - np.eye(3)), "1 on the diagonal"),
        (lambda: irrflow.cohen_kappa(PAIR, np.eye(2)), "3 categories"),
        (lambda: irrflow.cohen_kappa([["a", "b"], ["b", "b"]], np.eye(2)), "categories="),
        (lambda: irrflow.cohen_kappa(PAIR, categories=[0, 1]), '"2"'),
        (lambda: irrflow.cohen_kappa(PAIR, confidence=0.05), "confidence=0.05 should be greater"),
        (lambda: irrflow.cohen_kappa(PAIR, cluster=[1, 2]), "one value for each row"),
        (lambda: irrflow.cohen_kappa(long(PAIR), cluster="coder", **LONG), "two clusters"),
        (lambda: irrflow.cohen_kappa(long(PAIR), item="essay"), "all three"),
        (lambda: irrflow.fleiss_kappa({"item": [1], "rater": [1], "value": [1]}), "long table"),
        (lambda: irrflow.icc(PAIR, "4,1"), "should be one of"),
        (lambda: irrflow.icc(np.array([[1, np.inf], [2, 3]])), "must lie between"),
        (lambda: irrflow.krippendorff_alpha(PAIR - 1, "ratio"), "between 0 and"),
        (lambda: irrflow.percent_agreement(PAIR, tolerance=-1), "tolerance=-1 should be greater"),
        (lambda: irrflow.reliability(PAIR, "likert"), "no level"),
        (lambda: irrflow.reliability(PAIR, standard=70), "standard=70 should be less"),
        (lambda: irrflow.reliability(PAIR, "ordinal", weights="linear"), "always computed"),
        (lambda: irrflow.reliability(PAIR, "interval", coefficient="cohen_kappa"), "does not fit"),
        (lambda: irrflow.cohen_kappa(np.random.default_rng(0).random((40, 2))), "interval"),
        (lambda: irrflow.apa(irrflow.reliability(PAIR)), "level="),
    ],
)
def test_bad_input_is_refused_with_a_mend(call, words):
    with pytest.raises(irrflow.InputError, match=re.escape(words)):
        call()


def test_a_misspelt_option_is_an_error():
    with pytest.raises(TypeError, match="confidance"):
        irrflow.icc(PAIR, confidance=0.9)


def test_the_python_door_loads_neither_snakemake_nor_weasyprint():
    script = (
        "import sys, irrflow;"
        "irrflow.apa(irrflow.reliability([[1, 2], [2, 2], [3, 3]], 'ordinal'));"
        "print({'snakemake', 'weasyprint'} & set(sys.modules))"
    )

    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert done.stdout.strip() == "set()", done.stderr


def test_the_examples_in_the_docs_print_what_they_show():
    outcome = doctest.testfile(
        str(ROOT / "docs/python.md"),
        module_relative=False,
        encoding="utf-8",
        optionflags=doctest.ELLIPSIS,
    )

    assert outcome.attempted and not outcome.failed


def test_a_large_integer_table_gives_what_its_rows_as_text_give():
    # Such a table takes a shortcut that merges identical rows; text does not.
    table = np.random.default_rng(4).integers(-1, 3, (3000, 3)) // [1, 1, 2]

    for statistic in (
        irrflow.fleiss_kappa,
        irrflow.conger_kappa,
        irrflow.krippendorff_alpha,
        irrflow.gwet_ac1,
    ):
        merged, plain = statistic(table), statistic(table.astype(str))
        assert (merged.n_items, merged.estimate, *merged.ci, merged.se) == pytest.approx(
            (3000, plain.estimate, *plain.ci, plain.se)
        )
