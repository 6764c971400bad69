"""Items whose scores differ far more than normal errors would allow."""

import numpy as np
import scipy

from irrflow.model.ratings import Ints
from irrflow.stats.anova import Anova
from irrflow.stats.panel import Panel

FALSE_ALARMS = 0.01
LARGEST_SHARE = 0.15
FEWEST_ITEMS = 10


def gross_slips(panel: Panel, anova: Anova) -> Ints:
    """Return the outlying items, worst first.

    The items are ranked by error variance, and each is tested against all those below it
    with Bonferroni's correction. As in Rosner's (1983) test, the last significant one
    decides, so that several slips cannot hide one another.
    """
    n = panel.n_items
    if n < FEWEST_ITEMS or not anova.error.ss:
        return np.zeros(0, np.intp)
    squares = panel.per_item(anova.residual**2)
    df = panel.size - 1.0
    variance = squares / df
    most = int(LARGEST_SHARE * n)
    worst = np.argpartition(-variance, most)[:most]
    worst = worst[np.argsort(-variance[worst], kind="stable")]
    rest_df = anova.error.df - np.cumsum(df[worst])
    rest = (anova.error.ss - np.cumsum(squares[worst])) / np.maximum(rest_df, 1)
    # Scores on a grid that mostly agree leave less variance than rounding itself causes.
    step = _grid_step(panel) if rest[-1] < variance[worst[-1]] / 6 else 0.0
    f = variance[worst] / np.maximum(rest, max(step**2 / 12, 1e-12 * anova.error.ms))
    suspects = np.flatnonzero((rest_df > 0) & (f * df[worst] > 6 + df[worst]))
    p = scipy.special.fdtrc(df[worst][suspects], rest_df[suspects], f[suspects])
    significant = suspects[p * n < FALSE_ALARMS]
    found = worst[: significant.max(initial=-1) + 1]
    if not len(found):
        return found
    highest, lowest = (
        end.reduceat(anova.residual, panel.starts)[found] for end in (np.maximum, np.minimum)
    )
    return found[highest - lowest > 1.5 * _grid_step(panel)]  # one step apart is not a slip


def _grid_step(panel: Panel) -> float:
    return float(np.diff(np.unique(panel.score)).min())
