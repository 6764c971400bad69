"""Noise is not taken for outliers. All data are simulated."""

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
