"""What must hold for any table."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from pytest import approx

import irrflow

LEVELS = ("nominal", "ordinal", "interval", "ratio")
SCALE = [0, 1, 2, 3]
seeds = st.integers(0, 2**32 - 1)
levels = st.sampled_from(LEVELS)


def simulated(rng, level, n, raters, missing):
    table = rng.normal(0, 1, (n, 1)) + rng.normal(0, 0.3, raters) + rng.normal(0, 0.6, (n, raters))
    coded = level in ("nominal", "ordinal")
    table = np.digitize(table, [-0.8, 0, 0.8]) if coded else np.round(table + 8, 1)
    names = [f"r{number}" for number in range(raters)]
    return pd.DataFrame(table, columns=names).mask(rng.random((n, raters)) < missing)


@st.composite
def studies(draw, level=levels):
    """Return a table, its level and, sometimes, its clusters."""
    rng, level = np.random.default_rng(draw(seeds)), draw(level)
    n, raters = draw(st.integers(12, 40)), draw(st.integers(2, 4))
    table = simulated(rng, level, n, raters, draw(st.sampled_from([0, 0.15])))
    return table, level, rng.integers(6, size=n) if draw(st.booleans()) else None


def analysed(table, level, cluster=None, categories=SCALE):
    scale = categories if level in ("nominal", "ordinal") else None
    return irrflow.reliability(table, level, scale, cluster=cluster)


def figures(result, labels=None, skip=()):
    """Return every number and finding, keyed so that neither order nor labels matter."""
    labels, found = labels or {}, {}
    for one in result.estimates:
        if not one.statistic.startswith(skip):
            key = one.statistic, frozenset(one.pair or ()), labels.get(one.category, one.category)
            values = (one.estimate, one.se, one.p, *(one.ci or ()), *(one.ci_conventional or ()))
            found |= {(*key, place): value for place, value in enumerate(values)}
    for rater in result.raters:
        found |= {(rater.name, 0): rater.agreement, (rater.name, 1): rater.without}
    for one in result.findings:
        found[one.kind, one.topic, frozenset(one.raters), one.strength] = 1
    return {key: value for key, value in found.items() if value is not None}


def close(found):
    return approx(found, rel=1e-4, abs=1e-5)  # as close as REML converges


@given(studies(), seeds)
def test_row_order_does_not_matter(study, seed):
    table, level, cluster = study
    order = np.random.default_rng(seed).permutation(len(table))

    shuffled = analysed(table.iloc[order], level, None if cluster is None else cluster[order])

    assert figures(shuffled) == close(figures(analysed(*study)))


@given(studies())
def test_rater_order_does_not_matter(study):
    table, level, cluster = study
    signed = ("bland_altman",)

    turned = analysed(table.iloc[:, ::-1], level, cluster)

    assert figures(turned, skip=signed) == close(figures(analysed(*study), skip=signed))


@given(studies(st.sampled_from(LEVELS[:2])), st.permutations("abcd"))
def test_labels_do_not_matter(study, words):
    table, level, cluster = study
    renamed = table.map(lambda code: words[int(code)], na_action="ignore")
    scale = words if level == "ordinal" else sorted(words)
    back = {word: str(code) for code, word in enumerate(words)}
    needs_numbers = ("krippendorff_alpha_ratio",)

    found = figures(analysed(renamed, level, cluster, scale), back)

    assert found == close(figures(analysed(*study), skip=needs_numbers))


@given(studies(), st.booleans())
def test_an_item_with_no_second_rating_changes_nothing(study, rated_once):
    table, level, cluster = study
    longer = table.reindex(range(-1, len(table)))
    longer.iloc[0, 0] = 1 if rated_once else np.nan

    found = analysed(longer, level, None if cluster is None else np.append(99, cluster))

    assert figures(found) == close(figures(analysed(*study)))


@given(studies(st.just("interval")), st.sampled_from([-100, 0.1, 1e6]))
def test_a_shift_of_all_scores_does_not_matter(study, shift):
    table, level, cluster = study
    needs_zero = ("krippendorff_alpha_ratio",)

    shifted = analysed(table + shift, level, cluster)

    assert figures(shifted, skip=needs_zero) == close(figures(analysed(*study), skip=needs_zero))


@given(studies())
def test_each_interval_contains_its_estimate(study):
    for one in analysed(*study).estimates:
        for lower, upper in filter(None, (one.ci, one.ci_new_raters)):
            assert lower <= one.estimate <= upper, one.statistic


@pytest.mark.parametrize("level", LEVELS)
@settings(max_examples=8)
@given(seeds, st.integers(2, 4))
def test_one_rating_less_in_a_large_table_changes_little(level, seed, raters):
    table = simulated(np.random.default_rng(seed), level, 600, raters, 0)
    whole = analysed(table, level)
    table = table.astype(float)
    table.iloc[seed % 600, 0] = np.nan

    less = analysed(table, level)

    assert less.primary == whole.primary
    for before, after in zip(whole.estimates, less.estimates, strict=True):
        if before.band and before.ci:
            assert (after.estimate, *after.ci) == approx((before.estimate, *before.ci), abs=0.02)


@st.composite
def awkward_tables(draw):
    raters, cell = draw(st.integers(2, 5)), st.sampled_from([0, 0, 1, 3, np.nan, np.nan])
    kinds = draw(st.lists(st.lists(cell, min_size=raters, max_size=raters), min_size=1, max_size=4))
    rows = np.array(draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=12)), dtype=float)
    if draw(st.booleans()):  # a second team that shares no item with the first
        rows = np.block([[rows, rows * np.nan], [rows * np.nan, rows[::-1]]])
    return rows


@settings(max_examples=200)
@given(awkward_tables(), st.sampled_from([*LEVELS, None]), st.integers(0, 3), st.booleans())
@example(np.array([[5, 4]] * 4), "ratio", 3, False)
def test_awkward_tables_give_finite_numbers_or_a_reason(table, level, clusters, grouped):
    assume((np.isfinite(table).sum(axis=1) > 1).any())
    row = np.arange(len(table))

    result = irrflow.reliability(
        table / 10 if level in LEVELS[2:] else table,
        level,
        cluster=row % clusters if clusters else None,
        group=row // 2 if grouped else None,
    )

    json.dumps(asdict(result), allow_nan=False)
    for one in result.estimates:
        assert (one.estimate is None) == bool(one.undefined), one.statistic
        assert one.p is None or 0 <= one.p <= 1, one.statistic
        assert one.ci is None or one.ci[0] - 1e-12 <= one.estimate <= one.ci[1] + 1e-12
        assert not one.band or max(one.estimate, *(one.ci or [0])) <= 1 + 1e-12, one.statistic


@given(st.lists(st.lists(st.integers(0, 9), min_size=2, max_size=2), min_size=6, max_size=12))
@example([[0, 1], [0, 9], *([n, n] for n in range(10))])
def test_ratio_alphas_interval_ignores_the_order_of_items_that_disagree_alike(rows):
    forward, backward = (
        irrflow.krippendorff_alpha(np.array(own), "ratio") for own in (rows, rows[::-1])
    )

    assert forward.ci == (backward.ci and approx(backward.ci))
