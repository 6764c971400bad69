"""The kappa family as one formula, 1 − Do/De, varied by metric and chance model.

Cohen (1960, 1968), Fleiss (1971), Conger (1980), Brennan and Prediger (1981), Gwet (2008)
and Krippendorff's alpha.

Item i has r_i ratings and mean disagreement d_i between them. Do is the mean of w_i·d_i, and the
coefficient is 1 − f·Do/De. For alpha, w_i = r_i / mean(r) and f = 1 − 1/Σr; otherwise both are 1
(Gwet, 2014). The item's influence is f·w_i·(d_i − Do − e_i·Do/De) / De, where e_i is its effect on De.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Floats, Ints
from irrflow.stats import chance as chances
from irrflow.stats import intervals
from irrflow.stats.arrays import sums
from irrflow.stats.chance import ChanceModel
from irrflow.stats.intervals import Augmented, Spread
from irrflow.stats.metrics import Metric, Ranks, Squared
from irrflow.stats.tally import Tally

NO_ITEMS = "no item was rated twice"
ONE_ITEM = "only one item was rated twice"
ONE_CATEGORY = "only one category was used"
ONE_SCORE = "every score was the same"
NO_DISTANCE = "the weights count all the categories used as agreeing"
RESIDUE = 1e-13
MOST_CODES_TESTED = 2000


def too_few(n_items: int) -> str | None:
    return {0: NO_ITEMS, 1: ONE_ITEM}.get(n_items)


@dataclass(frozen=True, eq=False)
class Fit:
    value: float
    observed: float
    expected: float
    floor: float
    shares: Floats
    spread: Spread
    pseudo_squares: float


@dataclass(frozen=True, eq=False)
class PseudoItems:
    """Invented pairs of ratings, worth ``weight`` items, spread evenly over the ``anchors``.

    They either all agree, or are all the pairs of two different anchors.
    """

    anchors: Ints
    weight: float
    agreeing: bool

    def mass(self, n_codes: int) -> Floats:
        return sums(self.anchors, None, n_codes) * (self.weight / len(self.anchors))

    def apart(self, metric: Metric) -> tuple[Floats, float]:
        """Return each anchor's mean δ in these items, and their mean δ²."""
        return (np.zeros(len(self.anchors)), 0.0) if self.agreeing else metric.among(self.anchors)

    def partners(self, per_anchor: Floats) -> Floats:
        """Return, for each anchor, the mean value of those that it is paired with."""
        if self.agreeing:
            return per_anchor
        return (per_anchor.sum() - per_anchor) / (len(per_anchor) - 1)


NO_PSEUDO_ITEMS = PseudoItems(np.zeros(1, np.intp), 0, agreeing=True)


@dataclass(frozen=True, eq=False)
class Coefficient:
    """One member of the family on one tally.

    ``alpha`` weights items by their number of ratings and adds Krippendorff's
    small-sample factor. ``anchors`` are the codes that pseudo-items take where the
    scale has no declared categories, and ``widest`` the two of a second disagreeing
    pseudo-item to try. ``cohen`` marks a pair's table, whose published standard errors
    differ slightly from Gwet's.
    """

    tally: Tally
    metric: Metric | Ranks
    chance: ChanceModel
    alpha: bool = False
    anchors: Ints | None = None
    widest: Ints | None = None
    cohen: bool = False

    def undefined(self) -> str | None:
        tally = self.tally
        if reason := too_few(tally.n_items):
            return reason
        follows_use = self.chance in (chances.pooled, chances.per_rater)
        if tally.n_codes < 2 or (follows_use and np.ptp(tally.code) == 0):
            return ONE_SCORE if self.anchors is not None and self.alpha else ONE_CATEGORY
        return None if self._plain.expected > 0 else NO_DISTANCE

    def value(self) -> float | None:
        return None if self.undefined() else self._plain.value

    @property
    def spread(self) -> Spread:
        return self._plain.spread

    def estimate(self, statistic: str, confidence: float, family_size: int = 0) -> Estimate:
        """Add intervals and the test. ``family_size`` asks for a Bonferroni upper limit too."""
        tally, n = self.tally, self.tally.n_items
        described = partial(Estimate, statistic, n_items=n, confidence=confidence)
        if reason := self.undefined():
            return described(undefined=reason)
        fit = self._plain
        conventional = intervals.wald if self.cohen else intervals.linearised
        # Published standard errors leave out alpha's small-sample factor.
        spread = replace(fit.spread, independent=fit.spread.independent / self._factor**2)
        se, ci_conventional = conventional(fit.value, spread, n, confidence)
        result = partial(
            described,
            estimate=fit.value,
            se=se,
            ci_conventional=ci_conventional,
            ci_conventional_method="wald_z" if self.cohen else "linearised_t",
            observed=None if self.alpha else 1 - fit.observed,
            expected=None if self.alpha else 1 - fit.expected,
        )
        if intervals.one_cluster(tally):
            return result()
        anchors = np.arange(tally.n_codes) if self.anchors is None else self.anchors
        lower, upper = (self._augmented(anchors, agreeing=side) for side in (False, True))
        ci = intervals.beta_interval(fit.value, lower, upper, confidence)
        if self.widest is not None:
            repeated = self._augmented(self.widest, agreeing=False)
            ci = intervals.covering(ci, repeated.limit((1 - confidence) / 2, upper=False))
        null_se = self._null_se()
        adjusted = upper.limit((1 - confidence) / 2 / family_size, upper=True) if family_size else 0
        return result(
            p=fit.spread.p(fit.value / null_se) if null_se else None,
            ci=ci,
            ci_method=intervals.beta_method(tally.cluster),
            upper_adjusted=max(adjusted, fit.value) if family_size else None,
        )

    @property
    def _factor(self) -> float:
        return 1 - 1 / self.tally.n_ratings if self.alpha else 1.0

    @cached_property
    def _item_weight(self) -> Floats:
        tally = self.tally
        mean_size = tally.n_ratings / tally.n_items
        return tally.size / mean_size if self.alpha else np.ones_like(tally.size)

    @cached_property
    def _code_mass(self) -> Floats:
        return self.tally.per_code(self.tally.weight * self._item_weight / self.tally.size)

    @cached_property
    def _fixed_disagreement(self) -> Floats | None:
        return None if isinstance(self.metric, Ranks) else self.metric.disagreement(self.tally)

    @cached_property
    def _plain(self) -> Fit:
        return self._fit(NO_PSEUDO_ITEMS)

    def _augmented(self, anchors: Ints, *, agreeing: bool) -> Augmented:
        # Among clustered items, a pseudo-item is worth one independent item, not one real one.
        copies = max(self._plain.spread.design_effect, self.tally.grain)
        total = copies * (1.0 if agreeing else intervals.disagreeing_weight(self.tally))
        fit = self._fit(PseudoItems(anchors, total, agreeing))
        n = self.tally.n_items + total
        return Augmented(fit.value, fit.floor, fit.spread, copies * fit.pseudo_squares, n)

    def _fit(self, pseudo: PseudoItems) -> Fit:
        tally, weight = self.tally, self.tally.weight * self._item_weight
        n, pseudo_mass = tally.n_items + pseudo.weight, pseudo.mass(tally.n_codes)
        shares = (self._code_mass + pseudo_mass) / n
        metric = self.metric.at(shares) if isinstance(self.metric, Ranks) else self.metric
        apart = self._fixed_disagreement
        if apart is None:
            apart = metric.disagreement(tally)
        pseudo_apart, pseudo_square = pseudo.apart(metric)
        each = pseudo.weight / len(pseudo.anchors)
        observed = float(weight @ apart + each * pseudo_apart.sum()) / n
        chance = self.chance(tally, metric, shares, pseudo_mass)
        if chance.disagreement <= 0:
            return Fit(0, observed, 0, chance.floor, shares, Spread(0, 0, None), 0)

        quotient = observed / chance.disagreement
        row_term, code_term = -quotient * chance.row_effect, -quotient * chance.code_effect
        if isinstance(self.metric, Ranks) and isinstance(metric, Squared):
            rank_term = self._rank_effect(metric.points, shares, quotient, pseudo, n)
            row_term, code_term = row_term + tally.row_means(rank_term), code_term + rank_term
        scale = self._factor / chance.disagreement
        influence = scale * self._item_weight * (apart - observed + row_term)
        # A pseudo-item's influence is its δ plus a half from each rating. Summing the squares
        # term by term needs no table of all pairs of categories.
        half = (code_term[pseudo.anchors] - observed) / 2
        from_halves = 2 * float(half @ (2 * pseudo_apart + half + pseudo.partners(half)))
        value = 1 - self._factor * quotient
        return Fit(
            value=value if abs(value) > RESIDUE else 0.0,
            observed=observed,
            expected=chance.disagreement,
            floor=chance.floor,
            shares=shares,
            spread=Spread.of(tally, influence),
            pseudo_squares=scale**2 * max(pseudo.weight * pseudo_square + each * from_halves, 0),
        )

    def _rank_effect(
        self, rank: Floats, shares: Floats, quotient: float, pseudo: PseudoItems, n: float
    ) -> Floats:
        """Return how a rating in each category moves ordinal alpha by shifting the mid-ranks."""
        tally = self.tally
        weight = tally.weight * self._item_weight / (tally.size - 1)
        pull = rank * tally.per_code(weight) - tally.per_code(weight * tally.row_means(rank))
        pull += pseudo.mass(len(rank)) * (rank - pseudo.partners(rank))
        pull = pull / n - quotient * shares * (rank - shares @ rank)
        above = np.cumsum(pull[::-1])[::-1] - pull / 2
        return 4 * (above - shares @ above)

    def _null_se(self) -> float | None:
        """Return the standard error under chance agreement, where a published test has one.

        Fleiss, Cohen and Everitt (1969) for Cohen's kappa; Fleiss, Nee and Landis (1979)
        for Fleiss's, here with the mean over items where the number of ratings varies.
        """
        tally, fit = self.tally, self._plain
        if self.alpha or isinstance(self.metric, Ranks) or tally.n_codes > MOST_CODES_TESTED:
            return None
        if self.cohen:
            first, second = tally.by_rater[2] / tally.n_items
        elif self.chance is chances.pooled:
            first = second = fit.shares
        else:
            return None
        square = self.metric.mean_square(first, second)
        by_first, by_second = (
            own @ self.metric.expected(other) ** 2
            for own, other in ((first, second), (second, first))
        )
        interaction = float(square - by_first - by_second + fit.expected**2)
        if interaction <= 10 * RESIDUE * square:
            return None
        per_pair = float(tally.weight @ (2 / (tally.size * (tally.size - 1))))
        return (interaction * per_pair) ** 0.5 / fit.expected / tally.n_items


def cohen_kappa(tally: Tally, metric: Metric) -> Coefficient:
    return Coefficient(tally, metric, chances.per_rater, cohen=True)
