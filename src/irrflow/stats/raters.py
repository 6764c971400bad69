"""Descriptions of each rater, with one entry per rater."""

from dataclasses import dataclass

import numpy as np

from irrflow.model.ratings import Bools, Floats
from irrflow.stats.arrays import occurrences, ratio, spans, sums
from irrflow.stats.panel import Panel

# Two codes count as swapped when each stands for the other this often, and this lopsidedly.
FEWEST_SWAPS = 3
SWAP_ODDS = 4


@dataclass(frozen=True, eq=False)
class Scoring:
    mean: Floats
    sd: Floats
    difference: Floats
    correlation: Floats
    correlated: Bools


def agreement_with_rest(panel: Panel) -> Floats:
    """Return the mean share of an item's other ratings that equal the rater's."""
    points, code = panel.coded
    alike = occurrences(panel.item * len(points) + code, panel.n_items * len(points))
    return panel.per_rater((alike - 1) / (panel.size[panel.item] - 1)) / panel.workload


def code_shares(panel: Panel) -> Floats:
    k = panel.n_categories
    counts = sums(panel.rater * k + panel.value, panel.mass, panel.n_raters * k)
    return counts.reshape(panel.n_raters, k) / panel.workload[:, None]


def extremes(panel: Panel) -> tuple[Floats, Floats]:
    lowest, highest = np.full(panel.n_raters, np.inf), np.full(panel.n_raters, -np.inf)
    np.minimum.at(lowest, panel.rater, panel.score)
    np.maximum.at(highest, panel.rater, panel.score)
    return lowest, highest


def scoring(panel: Panel) -> Scoring:
    others = panel.others_mean(panel.score)
    mean, mean_others = (panel.per_rater(side) / panel.workload for side in (panel.score, others))
    x, y = panel.score - mean[panel.rater], others - mean_others[panel.rater]
    own_squares, other_squares = panel.per_rater(x**2), panel.per_rater(y**2)
    residue = 1e-12 * panel.score.var()
    return Scoring(
        mean=mean,
        sd=np.sqrt(ratio(own_squares, panel.workload - 1)),
        difference=mean - mean_others,
        correlation=np.clip(
            ratio(panel.per_rater(x * y), np.sqrt(own_squares * other_squares)), -1, 1
        ),
        correlated=(np.minimum(own_squares, other_squares) > residue) & (panel.workload > 2),
    )


def swapped_codes(panel: Panel, rater: int) -> tuple[int, int] | None:
    """Return two codes that this rater gives for one another, if there are such."""
    own, k = panel.by_rater[rater], panel.n_categories
    size = panel.size[panel.item[own]]
    beside = spans(panel.starts[panel.item[own]], size)
    weight = np.repeat(1 / (size - 1), size) * (panel.rater[beside] != rater)
    table = sums(np.repeat(panel.value[own], size) * k + panel.value[beside], weight, k * k)
    square = table.reshape(k, k)
    crossed = np.minimum(square, square.T)
    agreed = np.add.outer(np.diag(square), np.diag(square))
    swaps = np.triu(
        crossed * (crossed >= FEWEST_SWAPS) * (square + square.T >= SWAP_ODDS * agreed), 1
    )
    return divmod(int(swaps.argmax()), k) if swaps.any() else None
