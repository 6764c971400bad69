"""From items' influence on a coefficient to its confidence limits (see docs/intervals.md)."""

from dataclasses import dataclass

import numpy as np
import scipy

from irrflow.model.estimate import Interval
from irrflow.model.ratings import Floats, Ints
from irrflow.stats.arrays import sums
from irrflow.stats.tally import Tally

# Squared influences that sum to less than this are rounding residue.
RESIDUE = 1e-20


def z_quantile(confidence: float) -> float:
    return float(scipy.special.ndtri((1 + confidence) / 2))


def t_quantile(confidence: float, df: float) -> float:
    return float(scipy.special.stdtrit(df, (1 + confidence) / 2))


def t_test_p(t: float, df: float) -> float:
    return float(2 * scipy.special.stdtr(df, -abs(t)))


def gamma_tail(z: Floats | float, skew: Floats | float) -> Floats:
    """Return the chance of a z or more, for a sum that a few large errors skew to the right."""
    shape = 4 / skew**2
    return scipy.special.gammaincc(shape, np.maximum(shape + z * np.sqrt(shape), 0))


def covering(limits: Interval, *values: float) -> Interval:
    return min(limits[0], *values), max(limits[1], *values)


def one_cluster(tally: Tally) -> bool:
    return tally.cluster is not None and np.ptp(tally.cluster) == 0


@dataclass(frozen=True, slots=True)
class Spread:
    """The sum of squared influences, item by item and allowing for clusters."""

    independent: float
    clustered: float
    df: float | None

    @classmethod
    def of(cls, tally: Tally, influence: Floats) -> "Spread":
        independent = float(tally.weight @ influence**2)
        if tally.cluster is None or one_cluster(tally):
            return cls(independent, independent, None)
        length = int(tally.cluster.max()) + 1
        share = sums(tally.cluster, tally.weight, length) / tally.n_items
        totals = sums(tally.cluster, tally.weight * influence, length)
        totals -= share * totals.sum()
        clustered = float((totals**2 / (1 - share)).sum())
        # Unequal clusters count as fewer equal ones.
        return cls(independent, max(clustered, independent), max(1 / float(share @ share) - 1, 1))

    @property
    def design_effect(self) -> float:
        """How many of these items hold the information of one independent item."""
        return self.clustered / self.independent if self.independent > RESIDUE else 1.0

    def p(self, z: float) -> float:
        """Return the two-sided p of a z that assumed independent items."""
        if self.df is None:
            return float(2 * scipy.special.ndtr(-abs(z)))
        return t_test_p(z / self.design_effect**0.5, self.df)


@dataclass(frozen=True, slots=True)
class Augmented:
    """A coefficient recomputed with pseudo-items, whose beta quantile is a confidence limit."""

    value: float
    floor: float
    spread: Spread
    pseudo_squares: float
    n: float

    def limit(self, tail: float, *, upper: bool) -> float:
        span = 1 - self.floor
        x = (1 - self.value) / span
        variance = (self.spread.clustered + self.pseudo_squares) / (self.n * (self.n + 1))
        if not 0 < x < 1 or variance <= 0:
            return self.value
        size = x * (1 - x) * span**2 / variance - 1
        if self.spread.df is not None:  # Korn and Graubard's allowance for few clusters
            level = 1 - 2 * tail
            ratio = t_quantile(level, max(self.n - 1, 1)) / t_quantile(level, self.spread.df)
            size *= min(ratio, 1) ** 2
        size = min(max(size, 0.001), 1e10 / (x * (1 - x)))  # beyond that the quantile is NaN
        quantile = scipy.special.betaincinv(size * x, size * (1 - x), tail if upper else 1 - tail)
        return 1 - span * float(quantile)


def beta_interval(value: float, lower: Augmented, upper: Augmented, confidence: float) -> Interval:
    tail = (1 - confidence) / 2
    return covering((lower.limit(tail, upper=False), upper.limit(tail, upper=True)), value)


def beta_method(cluster: Ints | None) -> str:
    return "beta" if cluster is None else "beta_clustered"


def disagreeing_weight(tally: Tally) -> float:
    return 2 * tally.n_items / tally.n_ratings


def linearised(value: float, spread: Spread, n: int, confidence: float) -> tuple[float, Interval]:
    """Return Gwet's (2008) standard error and its t interval, cut at 1."""
    se = float(np.sqrt(spread.independent / (n * (n - 1))))
    margin = t_quantile(confidence, n - 1) * se
    return se, (value - margin, min(value + margin, 1.0))


def wald(value: float, spread: Spread, n: int, confidence: float) -> tuple[float, Interval]:
    """Return the standard error of Fleiss, Cohen and Everitt (1969) and its z interval."""
    se = float(np.sqrt(spread.independent)) / n
    margin = z_quantile(confidence) * se
    return se, (value - margin, value + margin)
