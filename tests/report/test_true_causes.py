"""Noise is not taken for outliers or for bias. All data are simulated."""

import numpy as np
import pytest

import irrflow


def two_sites(n_noisy, n=200):
    """The last ``n_noisy`` items have normal errors too, but five times as large."""
    rng = np.random.default_rng(2)
    noise = np.repeat([1, 5], [n - n_noisy, n_noisy])[:, None]
    table = rng.normal(50, 15, (n, 1)) + noise * rng.normal(size=(n, 3))
    return table, ["Oslo"] * (n - n_noisy) + ["Porto"] * n_noisy


@pytest.mark.parametrize("n_noisy", [8, 20, 50])
def test_a_noisy_group_has_no_outliers(n_noisy):
    table, sites = two_sites(n_noisy)
    unaware, result = (irrflow.reliability(table, "interval", group=one) for one in (None, sites))

    assert unaware.slips
    assert result.slips == ()
    assert "non_normal_errors" not in {one.topic for one in result.findings}
    assert result.headline.ci == unaware.headline.ci  # the errors together are still not normal


def test_a_typing_slip_is_found_in_either_group():
    table, sites = two_sites(50)
    table[[7, 180], 1] *= 10

    assert set(irrflow.reliability(table, "interval", group=sites).slips) == {"8", "181"}


def flags_on_the_second(shares, level, lapse):
    """Four coders err on 6% of 400 items. The second also gives ``lapse``'s code on 35%."""
    rng, n = np.random.default_rng(4), 400
    truth, slip = (rng.choice(len(shares), (n, width), p=shares) for width in (1, 4))
    table = np.where(rng.random((n, 4)) < 0.06, slip, truth)
    table[:, 1] = np.where(rng.random(n) < 0.35, rng.choice(lapse, n), table[:, 1])
    findings = irrflow.reliability(table, level).findings
    return {one.kind for one in findings if one.raters == ("Rater 2",) and one.topic != "spread"}


@pytest.mark.parametrize(
    ("shares", "level"),
    [
        ([0.85, 0.15], "nominal"),
        ([0.2, 0.8], "nominal"),
        ([0.7, 0.2, 0.1], "nominal"),
        ([0.5, 0.25, 0.15, 0.05, 0.05], "ordinal"),
    ],
)
def test_a_coder_who_guesses_is_careless_and_one_who_leans_is_biased(shares, level):
    every_code = range(len(shares))

    assert flags_on_the_second(shares, level, every_code) == {"low_rater"}
    assert "rater_bias" in flags_on_the_second(shares, level, every_code[-1:])
    assert "rater_bias" in flags_on_the_second(shares, level, every_code[:1])
