"""Agreement without a correction for chance."""

from dataclasses import replace

import numpy as np

from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Floats
from irrflow.stats import intervals
from irrflow.stats.arrays import pairs_within, sums
from irrflow.stats.intervals import Augmented, Spread
from irrflow.stats.kappa import NO_ITEMS
from irrflow.stats.metrics import Distance
from irrflow.stats.tally import Tally


def agreement(statistic: str, tally: Tally, distance: Distance, confidence: float) -> Estimate:
    """Return the mean, over items, of the share of rater pairs that agree.

    For two raters and independent items the interval is exactly Clopper and Pearson's.
    """
    n = tally.n_items
    bare = Estimate(statistic, n_items=n, confidence=confidence)
    if n == 0:
        return replace(bare, undefined=NO_ITEMS)
    apart = distance.disagreement(tally)
    total = float(tally.weight @ apart)
    value = (n - total) / n
    if n == 1:
        return replace(bare, estimate=value)
    spread = Spread.of(tally, apart - total / n)
    se, conventional = intervals.linearised(value, spread, n, confidence)
    result = replace(
        bare,
        estimate=value,
        se=se,
        ci_conventional=conventional,
        ci_conventional_method="linearised_t",
    )
    if intervals.one_cluster(tally):
        return result

    def augmented(weight: float, pseudo_apart: float) -> Augmented:
        weight *= spread.design_effect
        mean = (total + weight * pseudo_apart) / (n + weight)
        squares = spread.design_effect * weight * (pseudo_apart - mean) ** 2
        return Augmented(1 - mean, 0, Spread.of(tally, apart - mean), squares, n + weight)

    lower, upper = augmented(intervals.disagreeing_weight(tally), 1), augmented(1, 0)
    ci = intervals.beta_interval(value, lower, upper, confidence)
    return replace(result, ci=ci, ci_method=intervals.beta_method(tally.cluster))


def coincidences(tally: Tally) -> Floats:
    """Count the unordered pairs of ratings of one item, in an upper-triangular table."""
    k, weight = tally.n_codes, tally.weight[tally.row]
    table = np.diag(sums(tally.code, weight * tally.count * (tally.count - 1) / 2, k))
    for left, right in pairs_within(tally.row):
        pairs = weight[left] * tally.count[left] * tally.count[right]
        np.add.at(table, (tally.code[left], tally.code[right]), pairs)
    return table
