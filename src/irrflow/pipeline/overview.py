"""The variables at a glance, as ``init`` and the page show them before anything is estimated."""

from dataclasses import dataclass

import numpy as np

from irrflow.assess.facets import compared
from irrflow.model.errors import listed
from irrflow.model.estimate import Level
from irrflow.model.ratings import Ratings
from irrflow.notation.numbers import plain


@dataclass(frozen=True, slots=True)
class Overview:
    """``n_twice`` counts the items, bins or other ``unit`` with two ratings or more."""

    level: Level
    unit: str
    n_twice: int
    values: str


def _n_twice(ratings: Ratings) -> int:
    return ratings.n_units(np.flatnonzero(np.bincount(ratings.item) > 1))


def overview(ratings: Ratings) -> Overview:
    """A reference or a model counts only where the coders cannot be compared with each other."""
    people = ratings.take(~ratings.given_by("model"))
    n_twice = _n_twice(compared(ratings)) or _n_twice(people) or _n_twice(ratings)
    scores = ratings.value[~ratings.outside]
    return Overview(
        "multi" if ratings.codes else ratings.level,
        ratings.unit.name if ratings.unit else "item",
        n_twice,
        listed(ratings.codes or ratings.categories)
        or (f"{plain(scores.min())} to {plain(scores.max())}" if scores.size else ""),
    )
