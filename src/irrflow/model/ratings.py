"""One variable's ratings, as integer codes in long arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.cycle import KEY
from irrflow.model.numbers import plain
from irrflow.model.results import Level, Note, Unit

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
NO_CODE = "(no code)"
LOOK_ALIKE = "look-alike codes kept apart: "


@dataclass(frozen=True, eq=False)
class Ratings:
    """``rater[j]`` gave ``item[j]`` the ``value[j]``; no rater rates an item twice.

    A value is a position in ``categories`` or, where there are none, a score.
    ``cluster`` has one entry per item and ``group`` one per rating.

    Where an item can have several ``codes``, each category is a set of them, and
    ``membership`` is sets × codes. Where spans or events were cut into a ``unit``, an item is
    a run of ``weight`` units from ``start``, and its cluster is one of the ``sources``.
    ``events`` has a row of (source, rater, place in ``event_codes``, onset, offset) for each.
    """

    name: str
    level: Level
    categories: tuple[str, ...]
    items: Sequence[str]
    raters: tuple[str, ...]
    item: Ints
    rater: Ints
    value: NDArray[Any]
    cluster: Ints | None = None
    group: Ints | None = None
    groups: tuple[str, ...] = ()
    score_range: tuple[float, float] | None = None
    notes: tuple[Note, ...] = ()
    codes: tuple[str, ...] = ()
    membership: Bools | None = None
    unit: Unit | None = None
    sources: tuple[str, ...] = ()
    weight: Floats | None = None
    start: Ints | None = None
    events: Floats | None = None
    event_codes: tuple[str, ...] = ()

    @property
    def sampled(self) -> tuple[Sequence[str], Ints]:
        """The ids that are drawn and counted, and each rating's place among them."""
        if self.sources and self.cluster is not None:
            return self.sources, self.cluster[self.item]
        return self.items, self.item

    @property
    def is_key(self) -> Bools:
        return self.rater == (self.raters.index(KEY) if KEY in self.raters else -1)

    def independent(self) -> "Ratings":
        """Return the coders' ratings, from which alone reliability is estimated."""
        return self.take(~self.is_key) if KEY in self.raters else self

    def take(self, keep: Bools | Ints) -> "Ratings":
        group = None if self.group is None else self.group[keep]
        return replace(
            self, item=self.item[keep], rater=self.rater[keep], value=self.value[keep], group=group
        )

    def label(self, value: float) -> str:
        return self.categories[int(value)] if self.categories else plain(value)
