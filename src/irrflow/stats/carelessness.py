"""Whether a rater agrees less than the rest do (see docs/flags.md)."""

from dataclasses import dataclass

import numpy as np

from irrflow.model.ratings import Floats
from irrflow.stats.arrays import pairs_within, ratio, sums
from irrflow.stats.intervals import gamma_tail
from irrflow.stats.metrics import Distance
from irrflow.stats.panel import Panel


@dataclass(frozen=True, eq=False)
class Disagreement:
    """For each rater, the mean distance in the pairs that they are in, and in the other pairs.

    ``p`` is one-sided, and NaN for a rater who is in every pair.
    """

    own: Floats
    others: Floats
    p: Floats


def apart_in_codes(panel: Panel, distance: Distance) -> Floats:
    """Return each rating's mean distance from the other ratings of its item."""
    tally = panel.item_tally
    total = np.zeros(len(tally.row))
    for left, right in pairs_within(tally.row):
        apart = distance.between(tally.code[left], tally.code[right])
        total[left] += apart * tally.count[right]
        total[right] += apart * tally.count[left]
    cell = np.searchsorted(
        tally.row * tally.n_codes + tally.code, panel.item * tally.n_codes + panel.value
    )
    return total[cell] / (panel.size[panel.item] - 1)


def apart_in_scores(panel: Panel, score: Floats) -> Floats:
    """Return each score's mean absolute distance from the others of its item."""
    # The items are in order already, so one nearly sorted key is far quicker than two.
    order = np.argsort(panel.item + (score - score.min()) / (2 * np.ptp(score) or 1), kind="stable")
    size, start = panel.size[panel.item], panel.starts[panel.item]
    rising = panel.within_items(score)[order]
    running = np.cumsum(rising) - rising
    below, n_below = running - running[start], np.arange(len(order)) - start
    apart = np.empty(len(order))
    apart[order] = np.maximum((2 * n_below - size) * rising - 2 * below, 0) / (size - 1)
    return apart


def disagreement(panel: Panel, apart: Floats) -> Disagreement:
    """Among equally able raters, it is chance which items a rater has, and which rating of each."""
    weight = np.ones(panel.n_items) if panel.weight is None else panel.weight
    size, of_item = panel.size, panel.item_means(apart)
    mean = float(weight @ of_item / weight.sum())
    within = (apart - of_item[panel.item]) * weight[panel.item]
    between = (of_item - mean) * weight
    excess = within + between[panel.item]

    def per_rater(values: Floats) -> Floats:
        return sums(panel.rater, values, panel.n_raters)

    n, share = panel.n_items, np.bincount(panel.rater) / panel.n_items
    squares = within**2
    variance, third = (
        per_rater(panel.item_means(power)[panel.item]) for power in (squares, squares * within)
    )
    variance += share * (1 - share) * float(between @ between) * n / (n - 1)
    third += share * (1 - share) * (1 - 2 * share) * float(between**2 @ between)
    skew = ratio(third, variance**1.5)
    variance = np.maximum(variance, panel.cluster_squares(excess))
    z = ratio(per_rater(excess), np.sqrt(variance))

    pairs, mass = size * (size - 1) / 2 * weight, ((size - 1) * weight)[panel.item]
    own_pairs, own_total = per_rater(mass), per_rater(mass * apart)
    other_pairs = pairs.sum() - own_pairs
    return Disagreement(
        own_total / own_pairs,
        ratio(pairs @ of_item - own_total, other_pairs),
        np.where(other_pairs > 0, gamma_tail(z, np.maximum(skew, 0.01)), np.nan),
    )
