"""Agreement of scores other than the ICC."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import scipy

from irrflow.model.estimate import Estimate, Interval
from irrflow.model.ratings import Floats
from irrflow.stats.alpha import alpha
from irrflow.stats.intervals import Spread, covering, t_quantile, t_test_p, z_quantile
from irrflow.stats.kappa import ONE_SCORE, too_few
from irrflow.stats.metrics import Squared
from irrflow.stats.panel import Panel

LIMIT_SDS = 1.96


def _published(ci: Interval, method: str) -> dict[str, Any]:
    """The fields of an Estimate whose default interval is the conventional one."""
    return {"ci": ci, "ci_method": method, "ci_conventional": ci, "ci_conventional_method": method}


def _stretched(estimate: Estimate, spread: Spread | None) -> Estimate:
    """Widen an interval by the design effect of clustered items."""
    if spread is None or estimate.ci is None or estimate.estimate is None:
        return estimate
    if spread.df is None:
        return replace(estimate, ci=None, ci_method=None, p=None)
    level, centre = estimate.confidence, estimate.estimate
    few = t_quantile(level, spread.df) / t_quantile(level, estimate.n_items - 1)
    factor = spread.design_effect**0.5 * few
    lower, upper = (centre + max(factor, 1) * (limit - centre) for limit in estimate.ci)
    return replace(
        estimate,
        ci=(lower, upper),
        ci_method=f"{estimate.ci_method}_clustered",
        p=spread.p(centre / estimate.se) if estimate.se else None,
    )


def _spread(pair: Panel, influence: Floats) -> Spread | None:
    return (
        None if pair.cluster is None else Spread.of(pair.item_tally, influence - influence.mean())
    )


def lin_concordance(pair: Panel, confidence: float) -> Estimate:
    """Return Lin's (1989) coefficient for a panel of two raters, with its z interval."""
    first, second, n = pair.score[0::2], pair.score[1::2], pair.n_items
    described = partial(Estimate, "lin_ccc", n_items=n, confidence=confidence)
    if reason := too_few(n) or (None if np.ptp(pair.score) else ONE_SCORE):
        return described(undefined=reason)
    means = float(first.sum()) / n, float(second.sum()) / n
    x, y, shift = first - means[0], second - means[1], means[0] - means[1]
    xx, yy, covariance = float(x @ x) / n, float(y @ y) / n, float(x @ y) / n
    scale, total = math.sqrt(xx * yy), xx + yy + shift**2
    value = 2 * covariance / total
    if n < 3 or not np.ptp(first) or not np.ptp(second) or abs(value) > 1 - 1e-12:
        return described(max(-1.0, min(value, 1.0)))
    r, u2, rest = covariance / scale, shift**2 / scale, 1 - value**2
    accuracy = 2 * scale / total
    variance = (
        (1 - r**2) * accuracy**2 / rest
        + 2 * value**2 * accuracy * (1 - value) * u2 / rest**2
        - value**2 * accuracy**2 * u2**2 / (2 * rest**2)
    ) / (n - 2)
    centre, margin = math.atanh(value), z_quantile(confidence) * math.sqrt(max(variance, 0))
    on_z = described(centre, **_published((centre - margin, centre + margin), "fisher_z"))
    influence = (first - second) ** 2 - (1 - value) * (x**2 + y**2 + 2 * shift * (x - y))
    on_z = _stretched(on_z, _spread(pair, influence))

    def back(limits: Interval | None) -> Interval | None:
        return limits and (math.tanh(limits[0]), math.tanh(limits[1]))

    return replace(
        on_z, estimate=value, ci=back(on_z.ci), ci_conventional=back(on_z.ci_conventional)
    )


def bland_altman(pair: Panel, confidence: float) -> list[Estimate]:
    """Return the mean of first minus second and the 95% limits (Bland & Altman, 1986)."""
    difference, n = pair.score[0::2] - pair.score[1::2], pair.n_items
    bias, lower, upper = (
        partial(Estimate, f"bland_altman_{part}", n_items=n, confidence=confidence)
        for part in ("bias", "lower", "upper")
    )
    if reason := too_few(n):
        return [one(undefined=reason) for one in (bias, lower, upper)]
    mean, sd = float(difference.mean()), float(difference.std(ddof=1))
    if sd < 1e-13 * np.abs(pair.score).max():
        sd = 0.0
    se = sd / n**0.5
    margin = t_quantile(confidence, n - 1) * se
    p = t_test_p(mean / se, n - 1) if se else None
    found = bias(mean, se=se, p=p, **_published((mean - margin, mean + margin), "t"))
    results = [_stretched(found, _spread(pair, difference))]
    for described, sds in ((lower, -LIMIT_SDS), (upper, LIMIT_SDS)):
        limit, reach = mean + sds * sd, margin * 3**0.5
        found = described(limit, **_published((limit - reach, limit + reach), "bland_altman_1986"))
        influence = difference + sds * (difference - mean) ** 2 / (2 * sd or 1)
        results.append(_stretched(found, _spread(pair, influence)))
    return results


def kendall_w(panel: Panel, confidence: float | None = None) -> Estimate:
    """Return Kendall's coefficient of concordance, corrected for ties.

    Its interval is costly, so there is one only with a ``confidence``.
    """
    n, raters = panel.n_items, panel.n_raters
    bare = Estimate("kendall_w", n_items=n)
    if reason := too_few(n) or (None if panel.filled == 1 else "some ratings are missing"):
        return replace(bare, undefined=reason)
    ranks = np.empty((n, raters))
    for rater, scores in enumerate(panel.score.reshape(n, raters).T):
        _, position, ties = np.unique(scores, return_inverse=True, return_counts=True)
        ranks[:, rater] = (np.cumsum(ties) - ties / 2 - n / 2)[position]
    rank_sums, squares = ranks.sum(axis=1), float((ranks**2).sum())
    if not squares:
        return replace(bare, undefined="no rater's scores varied")
    value = float(rank_sums @ rank_sums) / (raters * squares)
    p = float(scipy.special.chdtrc(n - 1, raters * (n - 1) * value))
    result = replace(bare, estimate=value, p=p if panel.cluster is None else None, df=(n - 1,))
    if confidence is None:
        return result
    # W is 1/m + (1 − 1/m) times the mean correlation of the ranks, which is their interval alpha.
    ranked = panel.rescored(ranks.ravel())
    mean = alpha(ranked, Squared.spanning(ranked.coded[0])).estimate("", confidence)
    if mean.ci is None:
        return result
    lower, upper = (max((1 + (raters - 1) * limit) / raters, 0) for limit in mean.ci)
    limits = covering((lower, upper), value)
    return replace(result, ci=limits, ci_method=mean.ci_method, confidence=confidence)
