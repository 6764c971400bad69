"""The ratings that enter a statistic: those of items rated at least twice."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.ratings import Bools, Floats, Ints
from irrflow.stats.arrays import members, renumbered, sums
from irrflow.stats.tally import Crosstab, Signed, Tally


@dataclass(frozen=True, eq=False)
class Panel:
    """Ratings sorted by item and rater, both numbered from 0 without gaps.

    ``value`` holds positions among ``n_categories``, or scores where that is 0.
    ``item_ids`` and ``rater_ids`` lead back to the numbers that the caller used.
    An item with a ``weight`` stands for a run of that many alike: rows, bins or characters.
    With ``has_slots``, the raters are places that changing people filled.
    """

    item: Ints
    rater: Ints
    value: NDArray[Any]
    n_categories: int
    item_ids: Ints
    rater_ids: Ints
    cluster: Ints | None = None
    weight: Floats | None = None
    has_slots: bool = False

    @classmethod
    def of(
        cls,
        item: Ints,
        rater: Ints,
        value: NDArray[Any],
        n_categories: int = 0,
        cluster: Ints | None = None,
        weight: Floats | None = None,
    ) -> "Panel":
        size = np.bincount(item)
        if (size == 1).any():
            shared = size[item] > 1
            item, rater, value = item[shared], rater[shared], value[shared]
        item_ids = np.flatnonzero(size > 1)
        if len(item_ids) < len(size):
            item = (np.cumsum(size > 1) - 1)[item]
        rater_ids, rater = renumbered(rater)
        key = item * len(rater_ids)
        key += rater
        if (key[1:] < key[:-1]).any():
            order = np.argsort(key)
            item, rater, value = item[order], rater[order], value[order]
        if cluster is not None:
            cluster = renumbered(cluster[item_ids])[1]
            if weight is None and cluster.max(initial=-1) + 1 == len(cluster):
                cluster = None  # clusters of one leave the items independent
        weight = None if weight is None else weight[item_ids]
        return cls(item, rater, value, n_categories, item_ids, rater_ids, cluster, weight)

    @property
    def n_items(self) -> int:
        return len(self.item_ids)

    @property
    def n_raters(self) -> int:
        return len(self.rater_ids)

    @property
    def is_pair(self) -> bool:
        return self.n_raters == 2 and not self.has_slots

    @property
    def n_clusters(self) -> int | None:
        return None if self.cluster is None else int(self.cluster.max(initial=-1)) + 1

    @property
    def filled(self) -> float:
        return len(self.item) / max(self.n_items * self.n_raters, 1)

    @cached_property
    def size(self) -> Ints:
        """The number of ratings of each item."""
        return np.bincount(self.item, minlength=self.n_items)

    @cached_property
    def starts(self) -> Ints:
        """Where each item's ratings begin."""
        return np.cumsum(self.size) - self.size

    @cached_property
    def workload(self) -> Ints:
        return sums(self.rater, self.mass, self.n_raters).astype(np.intp)

    @cached_property
    def mass(self) -> Floats | None:
        """The weight of each rating."""
        return None if self.weight is None else self.weight[self.item]

    @property
    def grain(self) -> float:
        if self.weight is None or self.cluster is None or not self.n_items:
            return 1.0
        return float(self.weight.mean())

    @cached_property
    def score(self) -> Floats:
        return self.value.astype(np.float64, copy=False)

    @cached_property
    def coded(self) -> tuple[Floats, Ints]:
        """The points of the scale, which for scores are the distinct ones, and each code."""
        if self.n_categories:
            return np.arange(self.n_categories, dtype=float), self.value
        return np.unique(self.score, return_inverse=True)

    @cached_property
    def tally(self) -> Tally:
        """The shortest tally. Of more than two raters, it need not know who gave each rating."""
        return self.signed_tally if self.n_raters == 2 else self.item_tally.merged()

    @cached_property
    def signed_tally(self) -> Tally:
        if self.n_raters == 2 and self.n_categories:
            return self.first_pair.tally
        return self.item_tally

    @cached_property
    def item_tally(self) -> Tally:
        """The tally with one row for each item."""
        points, code = self.coded
        signed = Signed(self.item, self.rater, code, self.n_raters)
        weight = np.ones(self.n_items) if self.weight is None else self.weight
        return Tally.of(signed, weight, len(points), self.cluster, self.grain)

    @cached_property
    def by_rater(self) -> list[Ints]:
        return members(self.rater, self.n_raters)

    def per_item(self, values: NDArray[Any]) -> Floats:
        return sums(self.item, values, self.n_items)

    def per_rater(self, values: NDArray[Any]) -> Floats:
        return sums(self.rater, values if self.mass is None else values * self.mass, self.n_raters)

    def item_means(self, values: NDArray[Any]) -> Floats:
        return self.per_item(values) / self.size

    def within_items(self, values: Floats) -> Floats:
        """Return how far each value lies from the mean of its item."""
        return values - self.item_means(values)[self.item]

    def others_mean(self, values: Floats) -> Floats:
        """Return, for each rating, the mean value of the other ratings of its item."""
        return (self.per_item(values)[self.item] - values) / (self.size - 1)[self.item]

    def cluster_squares(self, values: Floats, where: Ints | slice = slice(None)) -> Floats:
        """Sum each rater's squared cluster totals. ``values`` are of the ratings in ``where``."""
        if self.cluster is None:
            return np.zeros(self.n_raters)
        keys, place = renumbered(self.cluster[self.item[where]] * self.n_raters + self.rater[where])
        return sums(keys % self.n_raters, sums(place, values, len(keys)) ** 2, self.n_raters)

    def shared(self, first: int, second: int) -> tuple[Ints | slice, Ints | slice]:
        """Return where two raters' ratings of the same items stand."""
        if self.filled == 1:
            return slice(first, None, self.n_raters), slice(second, None, self.n_raters)
        ours, theirs = self.by_rater[first], self.by_rater[second]
        items, their_items = self.item[ours], self.item[theirs]
        place = np.searchsorted(their_items[:-1], items)
        is_shared = their_items[place] == items
        return ours[is_shared], theirs[place[is_shared]]

    def crosstab(self, first: int, second: int) -> Crosstab:
        left, right = self.shared(first, second)
        items = self.item[left]
        cluster = self.cluster[items] if self.cluster is not None and len(items) else None
        weight = None if self.weight is None else self.weight[items]
        codes = self.value[left], self.value[right]
        return Crosstab.of(*codes, self.n_categories, cluster, weight, self.grain)

    @cached_property
    def first_pair(self) -> Crosstab:
        return self.crosstab(0, 1)

    def pair(self, first: int, second: int) -> "Panel":
        """Return the panel of two raters, on their shared items."""
        if self.n_raters == 2:
            return self
        left, right = self.shared(first, second)
        items = self.item[left]
        part = Panel.of(
            np.repeat(np.arange(len(items)), 2),
            np.tile([first, second], len(items)),
            np.column_stack([self.value[left], self.value[right]]).ravel(),
            self.n_categories,
            None if self.cluster is None else self.cluster[items],
            None if self.weight is None else self.weight[items],
        )
        return replace(
            part, item_ids=self.item_ids[items], rater_ids=self.rater_ids[part.rater_ids]
        )

    def only(self, keep: Bools | Ints) -> "Panel":
        """Return the panel of some of these ratings."""
        item, rater, value = self.item[keep], self.rater[keep], self.value[keep]
        part = Panel.of(item, rater, value, self.n_categories, self.cluster, self.weight)
        return replace(
            part,
            item_ids=self.item_ids[part.item_ids],
            rater_ids=self.rater_ids[part.rater_ids],
            has_slots=self.has_slots,
        )

    def rescored(self, score: Floats) -> "Panel":
        return replace(self, value=score, n_categories=0)
