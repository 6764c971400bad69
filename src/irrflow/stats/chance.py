"""The chance models that tell the members of the kappa family apart."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from irrflow.model.ratings import Floats
from irrflow.stats.arrays import sums
from irrflow.stats.metrics import Metric
from irrflow.stats.tally import Tally


@dataclass(frozen=True, eq=False)
class Chance:
    """Expected disagreement De, and how each row and each pseudo-rating moves it."""

    disagreement: float
    row_effect: Floats
    code_effect: Floats
    floor: float = -1.0


# (tally, metric, category shares, weight of the pseudo-ratings in each category)
ChanceModel = Callable[[Tally, Metric, Floats, Floats], Chance]


def pooled(tally: Tally, metric: Metric, shares: Floats, _pseudo: Floats) -> Chance:
    """All raters draw from one distribution (Scott, Fleiss, Krippendorff)."""
    distance = metric.expected(shares)
    expected = float(shares @ distance)
    effect = 2 * (distance - expected)
    return Chance(expected, tally.row_means(effect), effect)


def per_rater(tally: Tally, metric: Metric, _shares: Floats, pseudo: Floats) -> Chance:
    """Each rater draws from their own distribution (Cohen, Conger)."""
    row, cell, used = tally.by_rater
    raters, n = len(used), tally.n_items
    boost = (n / used.sum(axis=1))[:, None]
    shares = (used * boost + pseudo) / (n + pseudo.sum())
    slope = metric.expected(shares.sum(axis=0) - shares) * (2 / (raters * (raters - 1)))
    centre = (shares * slope).sum(axis=1, keepdims=True)
    effect = slope - centre
    row_effect = sums(row, (effect * boost).ravel()[cell], len(tally.weight))
    return Chance(float(centre.sum()) / 2, row_effect, effect.sum(axis=0))


def uniform(tally: Tally, metric: Metric, shares: Floats, _pseudo: Floats) -> Chance:
    """Every declared category is equally likely (Brennan-Prediger, PABAK)."""
    mean = _mean_distance(metric, tally.n_codes)
    return Chance(mean, np.zeros_like(tally.weight), np.zeros_like(shares), _floor(mean))


def gwet(tally: Tally, metric: Metric, shares: Floats, _pseudo: Floats) -> Chance:
    """Raters guess uniformly, but only on the share of items that are hard (AC1, AC2)."""
    mean = _mean_distance(metric, tally.n_codes)
    scale = (1 - mean) * tally.n_codes / (tally.n_codes - 1)
    concentration = float(shares @ shares)
    effect = 2 * scale * (shares - concentration)
    return Chance(1 - scale * (1 - concentration), tally.row_means(effect), effect, _floor(mean))


def _mean_distance(metric: Metric, n_codes: int) -> float:
    return float(metric.expected(np.full(n_codes, 1 / n_codes)).mean())


def _floor(mean_distance: float) -> float:
    return min(-1.0, 1 - 1 / mean_distance) if mean_distance else -1.0
