"""The items whose scores lie far further apart than those of their like."""

import numpy as np

from irrflow.assess.estimator import Estimator
from irrflow.model.ratings import Ints
from irrflow.stats.arrays import members
from irrflow.stats.slips import FEWEST_ITEMS


def outlying_items(estimator: Estimator) -> tuple[str, ...]:
    """Return them worst first. In a noisy group, an item must stand out within the group too."""
    ratings, suspects = estimator.ratings, _slips(estimator)
    if ratings.group is not None and len(suspects):
        for rows in members(ratings.group, len(ratings.groups)):
            if (own := np.isin(suspects, ratings.item[rows])).any():
                group = Estimator(ratings.take(rows), estimator.analysis)
                suspects = suspects[~own | np.isin(suspects, _within(group, suspects[own]))]
    return tuple(ratings.items[item] for item in suspects)


def _slips(estimator: Estimator) -> Ints:
    return estimator.panel.item_ids[estimator.icc.slips]


def _within(group: Estimator, suspects: Ints) -> Ints:
    """In a group too small to test, the suspects stand unless they are the rule there."""
    if group.panel.n_items >= FEWEST_ITEMS:
        return _slips(group)
    return suspects[:0] if 1 < group.panel.n_items <= 2 * len(suspects) else suspects
