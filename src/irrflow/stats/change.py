"""Whether a series of errors is worse in some later periods than before them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import scipy

from irrflow.model.ratings import Floats, Ints
from irrflow.stats.arrays import sums
from irrflow.stats.intervals import gamma_tail

FEWEST_ON_A_SIDE = 8
# In error variances. Without it, one lucky last period would cut a lasting rise short.
COST_OF_AN_END = 6.0


@dataclass(frozen=True, slots=True)
class Rise:
    """Periods ``first`` to ``last`` against all earlier ones; ``p`` is one-sided and unadjusted."""

    first: int
    last: int
    before: float
    after: float
    p: float


def rises(period: Ints, error: Floats, n_periods: int) -> Iterator[Rise]:
    """Test each period alone, and each with all that follow it."""
    moments = np.array([sums(period, error**power, n_periods) for power in (0, 1, 2, 3)])
    filled = np.flatnonzero(moments[0]).tolist()
    for first in filled[1:]:
        for last in dict.fromkeys((first, filled[-1])):
            earlier, window = (
                moments[:, :first].sum(axis=1),
                moments[:, first : last + 1].sum(axis=1),
            )
            if min(earlier[0], window[0]) >= FEWEST_ON_A_SIDE:
                yield Rise(
                    first, last, earlier[1] / earlier[0], window[1] / window[0], _p(earlier, window)
                )


def best_fit(found: Rise, period: Ints, error: Floats, n_periods: int, smallest: float) -> Rise:
    """Move the ends of a detected rise to where one raised stretch explains most of the errors.

    Nothing is tested here: ``p`` stays that of the detection. The stretch overlaps the detected
    one, and its mean lies at least ``smallest`` above that of the earlier periods.
    """
    counts = sums(period, None, n_periods)
    filled = np.flatnonzero(counts)
    n, total = counts[filled].cumsum(), sums(period, error, n_periods)[filled].cumsum()
    best, most = found, -np.inf
    for start in np.flatnonzero((n[:-1] >= FEWEST_ON_A_SIDE) & (filled[1:] <= found.last)) + 1:
        ends, size = filled[start:], n[start:] - n[start - 1]
        before, after = total[start - 1] / n[start - 1], (total[start:] - total[start - 1]) / size
        excess = np.maximum(after - error.mean(), 0)
        fit = excess**2 * size * n[-1] / (n[-1] - size) / error.var()
        fit[:-1] -= COST_OF_AN_END
        fit[
            (ends < found.first) | (size < FEWEST_ON_A_SIDE) | (after - before < smallest)
        ] = -np.inf
        end = int(fit.argmax())
        if fit[end] > most:
            most = fit[end]
            best = replace(
                found,
                first=int(filled[start]),
                last=int(ends[end]),
                before=float(before),
                after=float(after[end]),
            )
    return best


def _p(earlier: Floats, window: Floats) -> float:
    """Approximate the permutation test by a gamma with its first three moments.

    Errors are rare and so skewed, and a normal curve would raise false alarms in short windows.
    """
    n, total, squares, cubes = earlier + window
    m, mean = window[0], total / n
    variance = squares / n - mean**2
    if variance <= 1e-12 * squares / n:
        return 1.0
    third = cubes / n - 3 * mean * variance - mean**3
    spread = variance * m * (n - m) / (n - 1)
    z = (window[1] - m * mean) / spread**0.5
    skew = third * m * (n - m) * (n - 2 * m) / ((n - 1) * (n - 2)) / spread**1.5
    return float(scipy.special.ndtr(-z) if skew < 0.01 else gamma_tail(z, skew))
