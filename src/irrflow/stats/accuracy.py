"""A rater's codes scored as right or wrong.

In each table the first rater is the one scored and the second is the reference.
``holds[v, c]`` says whether value v has category c; an answer outside the codebook has none.
"""

from dataclasses import replace

import numpy as np

from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Bools, Floats
from irrflow.stats import intervals
from irrflow.stats.agreement import agreement
from irrflow.stats.intervals import Augmented, Spread
from irrflow.stats.kappa import NO_ITEMS
from irrflow.stats.metrics import Nominal
from irrflow.stats.tally import Crosstab

UNUSED = "neither the rater nor the reference used this category"


def accuracy(table: Crosstab, confidence: float) -> Estimate:
    return _right_among("accuracy", table, np.ones(len(table.count), bool), NO_ITEMS, confidence)


def category_scores(table: Crosstab, has: Bools, confidence: float) -> list[Estimate]:
    """Return sensitivity, specificity, the predictive values and F1 of one category.

    Each is a share of right answers among some items, so for independent items the intervals
    are Clopper and Pearson's. F1 is 2J / (1 + J), where J is that share among the items to
    which either side gave the category.
    """
    given, wanted = has[table.first], has[table.second]
    binary = replace(table, first=given.astype(np.intp), second=wanted.astype(np.intp), n_codes=2)
    *shares, overlap = (
        _right_among(statistic, binary, among, reason, confidence)
        for statistic, among, reason in (
            ("sensitivity", wanted, "no item has this category in the reference"),
            ("specificity", ~wanted, "every item has this category in the reference"),
            ("ppv", given, "the rater never gave this category"),
            ("npv", ~given, "the rater always gave this category"),
            ("f1", given | wanted, UNUSED),
        )
    )
    if overlap.estimate is None:
        return [*shares, overlap]
    ci = overlap.ci and (f1_of(overlap.ci[0]), f1_of(overlap.ci[1]))
    return [*shares, replace(overlap, estimate=f1_of(overlap.estimate), ci=ci, se=None)]


def f1_of(overlap: float) -> float:
    """Turn the share that both gave, among what either gave, into F1."""
    return 2 * overlap / (1 + overlap)


def _right_among(
    statistic: str, table: Crosstab, among: Bools, reason: str, confidence: float
) -> Estimate:
    if not among.any():
        return Estimate(statistic, undefined=reason, confidence=confidence)
    part = replace(
        table,
        first=table.first[among],
        second=table.second[among],
        count=table.count[among],
        cluster=None if table.cluster is None else table.cluster[among],
    )
    found = agreement(statistic, part.tally, Nominal(), confidence)
    if found.n_items == 1:
        tail = (1 - confidence) / 2
        found = replace(found, ci=(tail, 1.0) if found.estimate else (0.0, 1 - tail))
    return replace(found, ci_conventional=None, ci_conventional_method=None)


def macro_f1(table: Crosstab, holds: Bools, confidence: float) -> Estimate:
    """Return the mean F1 of the categories that either side used, with a beta interval."""
    tally = table.tally
    bare = Estimate("macro_f1", n_items=tally.n_items, confidence=confidence)
    given, wanted = holds[table.first], holds[table.second]
    used = (given | wanted).any(axis=0)
    if not used.any():
        return replace(bare, undefined="no category was used")
    is_right, is_wrong = (given & wanted)[:, used], (given != wanted)[:, used]
    k = int(used.sum())

    def fit(more_right: float, more_wrong: float) -> tuple[float, Floats, float]:
        """Return the value, each cell's influence and the pseudo-items' squared influence."""
        right, wrong = table.count @ is_right + more_right, table.count @ is_wrong + more_wrong
        slope = 2 * tally.n_items / (k * (2 * right + wrong) ** 2)
        gain, loss = slope * wrong, slope * right
        pseudo = more_right * gain @ gain + more_wrong * loss @ loss
        value = np.mean(2 * right / (2 * right + wrong))
        return float(value), is_right @ gain - is_wrong @ loss, float(pseudo)

    value, influence, _ = fit(0, 0)
    if tally.n_items < 2 or intervals.one_cluster(tally):
        return replace(bare, estimate=value)
    copies = max(Spread.of(tally, influence).design_effect, tally.grain)

    def augmented(more_right: float, more_wrong: float) -> Augmented:
        shifted, moved, pseudo = fit(copies * more_right, copies * more_wrong)
        n = tally.n_items + copies
        return Augmented(shifted, 0, Spread.of(tally, moved), copies * pseudo, n)

    # One pseudo-item is spread over the categories; a wrong one counts against two of them.
    ci = intervals.beta_interval(value, augmented(0, 2 / k), augmented(1 / k, 0), confidence)
    return replace(bare, estimate=value, ci=ci, ci_method=intervals.beta_method(tally.cluster))
