"""One kappa over several variables (De Vries et al., 2008): their mean Do over their mean De."""

from collections.abc import Sequence

import numpy as np

from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Ints
from irrflow.stats import chance, intervals
from irrflow.stats.arrays import renumbered
from irrflow.stats.item_sample import ItemSample
from irrflow.stats.kappa import ONE_CATEGORY, too_few
from irrflow.stats.metrics import Nominal
from irrflow.stats.panel import Panel


def pooled_kappa(panels: Sequence[Panel], cluster: Ints | None, confidence: float) -> Estimate:
    """The panels number their items alike, in ``item_ids``. A pair's chance term is Cohen's."""
    items = renumbered(np.concatenate([panel.item_ids for panel in panels]))[0]
    n = len(items)
    observed, expected = np.zeros(2)
    observed_effect, expected_effect = np.zeros((2, n))
    for panel in panels:
        tally, metric = panel.item_tally, Nominal()
        model = chance.per_rater if panel.is_pair else chance.pooled
        shares = tally.per_code(1 / tally.size) / panel.n_items
        apart = metric.disagreement(tally)
        by_chance = model(tally, metric, shares, np.zeros_like(shares))
        observed, expected = observed + apart.mean(), expected + by_chance.disagreement
        places, boost = np.searchsorted(items, panel.item_ids), n / panel.n_items
        observed_effect[places] += boost * (apart - apart.mean())
        expected_effect[places] += boost * by_chance.row_effect
    if reason := too_few(n) or (None if expected > 0 else ONE_CATEGORY):
        return Estimate("pooled_kappa", undefined=reason, n_items=n)
    value = float(1 - observed / expected)
    sample = ItemSample(np.ones(n), None if cluster is None else renumbered(cluster[items])[1])
    spread = sample.spread((observed_effect - (1 - value) * expected_effect) / expected)

    def augmented(disagrees: bool) -> intervals.Augmented:
        """The invented item stands for one rating pair, as in the interval of a single kappa."""
        copies, step = spread.design_effect, 1 / expected
        quotient = (n * (1 - value) + copies * step * disagrees) / (n + copies / len(panels))
        squares = (copies * (step * disagrees - quotient / len(panels))) ** 2
        return intervals.Augmented(1 - quotient, -1, spread, squares, n)

    se, conventional = intervals.linearised(value, spread, n, confidence)
    ci = intervals.beta_interval(value, augmented(True), augmented(False), confidence)
    return Estimate(
        "pooled_kappa",
        value,
        n_items=n,
        se=se,
        ci=None if sample.has_one_cluster else ci,
        ci_method=intervals.beta_method(sample.cluster),
        ci_conventional=conventional,
        ci_conventional_method="linearised_t",
        confidence=confidence,
        observed=float(1 - observed / len(panels)),
        expected=float(1 - expected / len(panels)),
    )
