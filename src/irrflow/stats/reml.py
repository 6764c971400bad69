"""Variance components by restricted maximum likelihood.

Every model here is one or two strata of the form score ~ 1 + (1 | item) + (1 | rater). A stratum
is reduced once to sums over patterns, so a step of the search costs nothing for each item.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import optimize

from irrflow.model.ratings import Floats, Ints
from irrflow.stats.anova import Anova, Components
from irrflow.stats.arrays import sums
from irrflow.stats.crossed import Crossed, Factor
from irrflow.stats.panel import Panel

LARGEST_RATIO = 1e11
UNIT = np.ones(1)


class Terms(NamedTuple):
    """A likelihood's log determinant and weighted sum of squares, in units of the residual."""

    log_determinant: float
    squares: float


class Stratum:
    """Columns of scores, one row per cell, that have the same variances and are independent.

    Without ``crossed`` there is no rater term.
    """

    def __init__(
        self, panel: Panel, score: Floats, crossed: Crossed | None, kind: Ints | None = None
    ) -> None:
        self.crossed = crossed
        self.factor = factor = crossed.absorbed if crossed else Factor(panel.item, panel.size, kind)
        columns, n_levels = score.reshape(len(score), -1).T, len(factor.count)
        mean = np.array([sums(factor.level, one, n_levels) for one in columns]) / factor.count
        deviation = columns - mean[:, factor.level]
        by_kind = np.array([sums(factor.cell, one, n_levels * factor.n_kinds) for one in deviation])
        # Columns × levels × (the level's mean, then its summed deviations in each kind of cell).
        own = np.dstack([mean, by_kind.reshape(len(columns), n_levels, -1)])
        n_patterns, width = len(factor.frequency), 1 + factor.n_kinds
        flat = own.transpose(1, 0, 2).reshape(n_levels, -1)
        products = np.einsum("cla,clb->abl", own, own).reshape(-1, n_levels)
        self.within = sums(factor.kind, (deviation**2).sum(axis=0), factor.n_kinds)
        self.sum = _by(factor.pattern, flat.T, n_patterns).reshape(n_patterns, -1, width)
        self.products = _by(factor.pattern, products, n_patterns).reshape(-1, width, width)
        if crossed:
            n_bundles = len(crossed.bundle_kept)
            self.bundle_size = sums(crossed.bundle, None, n_bundles)
            self.bundle_within = _by(crossed.bundle, deviation, n_bundles)
            self.bundle_own = (crossed.incidence.T @ flat).reshape(n_bundles, -1, width)

    def at(
        self, item: float, rater: float, cell: Floats = UNIT, intercept: float | None = None
    ) -> Terms:
        """Take the variances of the terms, and of each kind of cell. The log determinant is of
        one column. Without a variance, the intercept is fixed.
        """
        factor, crossed, weight = self.factor, self.crossed, 1 / cell
        absorbed, kept = (rater, item) if crossed and not crossed.keeps_raters else (item, rater)
        mass = factor.patterns @ weight
        damping = 1 / (1 + absorbed * mass)
        total = np.column_stack([mass, np.broadcast_to(weight, factor.patterns.shape)])
        # Within levels and between them apart, or a large item variance would cancel the rest.
        within = self.products[:, 1:, 1:] @ weight @ weight
        between = np.einsum("pa,pab,pb->p", total, self.products, total)
        squares = weight @ self.within + ((damping * between - within) / mass).sum()
        ones = float(factor.frequency @ (damping * mass))
        cross = np.einsum("p,pca,pa->c", damping, self.sum, total)
        per_level = factor.patterns @ np.log(cell) - np.log(damping)
        log_determinant = float(factor.frequency @ per_level)
        if crossed:
            pattern, own_weight = crossed.bundle_pattern, weight[crossed.bundle_kind]
            shrinkage = absorbed * damping
            left = self.bundle_within + damping[pattern, None] * self.bundle_own[:, :, 0]
            left -= shrinkage[pattern, None] * (self.bundle_own[:, :, 1:] @ weight)
            sides = own_weight * np.vstack([self.bundle_size * damping[pattern], left.T])
            right = _by(crossed.bundle_kept, sides, crossed.n_kept)
            load = sums(crossed.bundle_kept, own_weight * self.bundle_size, crossed.n_kept)
            more, solve = crossed.factorise(
                1 + kept * load, (kept * shrinkage)[:, None, None] * np.outer(weight, weight)
            )
            explained = kept * right.T @ solve(right)
            ones, cross = ones - explained[0, 0], cross - explained[0, 1:]
            squares -= np.trace(explained[1:, 1:])
            log_determinant += more
        ones = max(ones, 1e-300)
        if intercept is None:
            return Terms(log_determinant + np.log(ones), squares - cross @ cross / ones)
        spread = 1 + intercept * ones
        return Terms(log_determinant + np.log(spread), squares - intercept * cross @ cross / spread)


def _by(index: Ints, rows: Floats, length: int) -> Floats:
    return np.column_stack([sums(index, row, length) for row in rows])


def fit(
    terms: Callable[[Floats], Terms], df: int, start: Floats, noise: Floats, levels: Floats
) -> Floats:
    """Return the variances, the residual's last. ``terms`` takes the others as ratios to it.

    ``noise`` is roughly the error variance of one level's mean, as such a ratio. The search is
    on log(ratio + noise), scaled by √levels, where the deviance is near round.
    """
    scale = np.sqrt(levels)

    def ratios(position: Floats) -> Floats:
        return np.maximum(noise * np.expm1(position / scale), 0)

    def position(ratio: Floats | float) -> Floats:
        return scale * np.log1p(np.clip(ratio, 0, LARGEST_RATIO) / noise)

    def deviance(shifted: Floats) -> float:
        log_determinant, squares = terms(ratios(shifted - shift))
        return float(log_determinant + df * np.log(max(squares / df, 1e-300)))

    # Shifted away from 0, because the difference step is relative to the position.
    shift = 10 * scale
    found = optimize.minimize(
        deviance,
        position(start) + shift,
        method="L-BFGS-B",
        jac="3-point",
        bounds=optimize.Bounds(shift, position(LARGEST_RATIO) + shift),
        options={"ftol": 1e-14, "gtol": 1e-5, "finite_diff_rel_step": 1e-5},
    )
    best = ratios(found.x - shift)
    return np.append(best, 1) * max(terms(best).squares / df, 0.0)


def one_way(panel: Panel, score: Floats, anova: Anova) -> Components:
    """Fit score ~ 1 + (1 | item)."""
    moment = anova.items.variance(anova.error)
    if not anova.error.ss or (np.ptp(panel.size) == 0 and moment > 0):
        return Components(moment, 0, anova.error.ms)  # where ANOVA and REML coincide
    stratum, levels = Stratum(panel, score, None), np.array([panel.n_items], float)
    item, residual = fit(
        lambda ratios: stratum.at(ratios[0], 0),
        len(score) - 1,
        np.array([moment / anova.error.ms]),
        levels / len(score),
        levels,
    ).tolist()
    return Components(item, 0, residual)


def two_way(panel: Panel, score: Floats, anova: Anova, crossed: Crossed) -> Components:
    """Fit score ~ 1 + (1 | item) + (1 | rater)."""
    raters, error = anova.raters, anova.error
    start = np.ones(2)
    if raters and anova.rater_effects is not None and error.df > 0:
        if error.ms * LARGEST_RATIO < 1e3 * float(score.var()):  # the effects are known exactly
            means = panel.item_means(score - anova.rater_effects[panel.rater])
            rater = float(anova.rater_effects.var(ddof=1)) if raters.ss else 0.0
            return Components(float(means.var(ddof=1)), rater, error.ms)
        start = np.array([anova.items.variance(error), raters.variance(error)]) / error.ms
    stratum = Stratum(panel, score, crossed)
    levels = np.array([panel.n_items, panel.n_raters], float)
    found = fit(
        lambda ratios: stratum.at(ratios[0], ratios[1]),
        len(score) - 1,
        start,
        levels / len(score),
        levels,
    )
    return Components(*found.tolist())
