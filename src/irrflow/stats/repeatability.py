"""How far apart the readings of an item are, in the units of the scores."""

from dataclasses import replace

import numpy as np
import scipy

from irrflow.model.estimate import Estimate, Interval
from irrflow.model.ratings import Floats
from irrflow.stats.kappa import too_few
from irrflow.stats.panel import Panel
from irrflow.stats.squares import squares_df

# Two readings differ by less than this many within-item SDs 95% of the time.
CHANGE = 1.96 * 2**0.5
# The least that kept the CV's coverage above .93 under heavy tails; see benchmarks/coverage.
MORE_WORST = 1.5


def within_rater(panel: Panel, confidence: float) -> list[Estimate]:
    """Return the SEM, Bland and Altman's (1999) repeatability coefficient, and the CV.

    The CV is the root mean square of the items' own, and needs scores above zero.
    """
    mean, variance = _moments(panel)
    found = [
        _root_mean("sem_within", variance, panel, confidence),
        _root_mean("repeatability", CHANGE**2 * variance, panel, confidence),
    ]
    if panel.score.min() > 0:
        found.append(_root_mean("within_subject_cv", variance / mean**2, panel, confidence))
    return found


def between_raters_error(panel: Panel, sem: Estimate, confidence: float) -> list[Estimate]:
    """Return the ICC's SEM with its limits for these raters, and the smallest detectable change.

    Without gaps, that SEM is the root of the items' mean variance. With them it is near it, and
    the limits are moved in proportion.
    """
    own = _root_mean(sem.statistic, _moments(panel)[1], panel, confidence)

    def scaled(statistic: str, value: float) -> Estimate:
        factor = value / own.estimate if own.estimate else 0
        ci, conventional = (
            limits and (factor * limits[0], factor * limits[1])
            for limits in (own.ci, own.ci_conventional)
        )
        return replace(
            own,
            statistic=statistic,
            estimate=value,
            ci=ci,
            ci_conventional=conventional,
            method=sem.method,
        )

    value = sem.estimate or 0
    return [scaled(sem.statistic, value), scaled("smallest_detectable_change", CHANGE * value)]


def _moments(panel: Panel) -> tuple[Floats, Floats]:
    """Return each item's mean and variance."""
    mean = panel.item_means(panel.score)
    deviation = panel.score - mean[panel.item]
    deviation[np.abs(deviation) <= 1e-14 * np.abs(panel.score)] = 0
    return mean, panel.per_item(deviation**2) / (panel.size - 1)


def _root_mean(statistic: str, variance: Floats, panel: Panel, confidence: float) -> Estimate:
    """A small sample seldom shows the largest errors, so the upper limit counts its worst again."""
    n, value, tail = panel.n_items, float(variance.mean()) ** 0.5, (1 - confidence) / 2
    if reason := too_few(n):
        return Estimate(statistic, undefined=reason, n_items=n, confidence=confidence)
    result = Estimate(statistic, value, n_items=n, confidence=confidence)
    if not value or panel.n_clusters == 1:
        return result

    def limits(df: float) -> Interval:
        lower, upper = value * np.sqrt(df / scipy.special.chdtri(df, [tail, 1 - tail]))
        return float(lower), float(upper)

    normal_df = n**2 / float((1 / (panel.size - 1)).sum())
    lower, upper = limits(squares_df(variance, np.ones(n), normal_df, panel.cluster))
    with_worst = float((variance.sum() + MORE_WORST * variance.max()) / (n + MORE_WORST)) ** 0.5
    return replace(
        result,
        ci=(lower, upper * with_worst / value),
        ci_method="chi_square_widened",
        ci_conventional=limits(normal_df),
        ci_conventional_method="chi_square",
    )
