"""Agreement across variables, and on each item."""

from collections.abc import Sequence

import numpy as np

from irrflow.assess.estimator import led, panel_of
from irrflow.assess.judge import banded
from irrflow.model.items import ItemAgreement
from irrflow.model.ratings import Floats, Ratings
from irrflow.model.results import Pooled
from irrflow.settings.analysis import Analysis
from irrflow.stats.metrics import Beyond, Distance, Nominal
from irrflow.stats.panel import Panel
from irrflow.stats.pooled import pooled_kappa


def pooled(variables: Sequence[Ratings], analyses: Sequence[Analysis]) -> Pooled | None:
    """Pool the nominal variables that ask for it or, if none does, all of them."""
    plain = [
        (ratings, analysis)
        for ratings, analysis in zip(variables, analyses, strict=True)
        if ratings.level == "nominal" and not ratings.codes and not ratings.unit
    ]
    asking = [pair for pair in plain if pair[1].coefficient == "pooled_kappa"]
    panels = {one.name: panel_of(one.independent()) for one, _ in asking or plain}
    panels = {name: panel for name, panel in panels.items() if panel.n_items}
    if len(panels) < 2:
        return None
    first, analysis = plain[0]
    estimate = pooled_kappa(list(panels.values()), first.cluster, analysis.confidence)
    return Pooled(tuple(panels), banded(led(estimate, analysis)), bool(asking))


def item_agreement(ratings: Ratings, tolerance: float | None = None) -> ItemAgreement:
    panel = panel_of(ratings.independent())
    return lowest_first(ratings, panel, agreeing_share(panel, tolerance))


def agreeing_share(panel: Panel, tolerance: float | None) -> Floats:
    """Scores agree within the ``tolerance``, and categories only where they are the same."""
    distance: Distance = Nominal()
    if tolerance and not panel.n_categories:
        distance = Beyond(panel.coded[0], tolerance)
    return 1 - distance.disagreement(panel.item_tally)


def lowest_first(ratings: Ratings, panel: Panel, share: Floats) -> ItemAgreement:
    order = np.argsort(share.round(12), kind="stable")
    items = list(map(ratings.items.__getitem__, panel.item_ids[order].tolist()))
    return ItemAgreement(items, panel.size[order], share[order])
