"""One variable's ratings, as integer codes in long arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.design import Design, Role, Unit
from irrflow.model.estimate import Finding, Level, Note
from irrflow.model.facets import Derivation
from irrflow.notation.numbers import plain

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
NO_CODE = "(no code)"
LOOK_ALIKE = "look-alike codes kept apart: "
OUTSIDE = -1


@dataclass(frozen=True, eq=False)
class Ratings:
    """``rater[j]`` gave ``item[j]`` the ``value[j]``, at most once on each occasion.

    A value is a position in ``categories`` or, where there are none, a score.
    ``cluster`` has one entry per item: its place among the ``participants``. ``group`` has one
    per rating, as have ``period`` and ``occasion``, a place among the design's occasions.
    A model's answer outside the codebook is ``OUTSIDE`` among categories, and NaN among scores.
    ``off_scale`` names the categories of an ordinal variable that are no steps, such as N/A.

    A variable applies ``only_if`` the rater gave one of these answers to each of those variables.
    ``inapplicable`` has a row of (item, rater, occasion) wherever a rater's answer ruled it out,
    in rising order.

    Where an item can have several ``codes``, each category is a set of them, and
    ``membership`` is sets × codes. Where spans or events were cut into a ``unit``, an item is
    a run of ``weight`` units from ``start``, and its cluster is one of the ``sources``.
    ``events`` has a row of (source, rater, place in ``event_codes``, onset, offset) for each,
    as has ``spans`` for text, and ``watched`` one of (source, rater, start, end) in seconds.

    A derived ``measure`` of several variables keeps its ``parts``, as ratings × parts.
    Where ids are matched loosely, ``id_keys`` has what each one's spellings share.
    """

    name: str
    level: Level
    categories: tuple[str, ...]
    items: Sequence[str]
    raters: tuple[str, ...]
    item: Ints
    rater: Ints
    value: NDArray[Any]
    design: Design = field(default_factory=Design)
    occasion: Ints | None = None
    cluster: Ints | None = None
    participants: Sequence[str] = ()
    group: Ints | None = None
    groups: tuple[str, ...] = ()
    period: Ints | None = None
    periods: tuple[str, ...] = ()
    only_if: dict[str, tuple[str, ...]] = field(default_factory=dict)
    inapplicable: Ints | None = None
    off_scale: tuple[str, ...] = ()
    score_range: tuple[float, float] | None = None
    notes: tuple[Note, ...] = ()
    findings: tuple[Finding, ...] = ()
    codes: tuple[str, ...] = ()
    membership: Bools | None = None
    unit: Unit | None = None
    sources: tuple[str, ...] = ()
    weight: Floats | None = None
    start: Ints | None = None
    events: Floats | None = None
    event_codes: tuple[str, ...] = ()
    spans: Floats | None = None
    watched: Floats | None = None
    measure: Derivation | None = None
    parts: Floats | None = None
    id_keys: dict[str, str] = field(default_factory=dict)

    @property
    def item_keys(self) -> Sequence[str]:
        """The items' ids, free of their spelling where they are matched loosely."""
        return [self.id_keys.get(one, one) for one in self.items] if self.id_keys else self.items

    @property
    def sampled(self) -> tuple[Sequence[str], Ints]:
        """The ids that are drawn and counted, and each rating's place among them."""
        if self.sources and self.cluster is not None:
            return self.sources, self.cluster[self.item]
        return self.items, self.item

    @property
    def outside(self) -> Bools:
        """For each rating, whether it is a model's answer outside the codebook."""
        found: Bools = np.isnan(self.value) if self.value.dtype.kind == "f" else self.value < 0
        return found

    @property
    def steps(self) -> Floats:
        """Each category's place on the scale, or NaN if it stands beside the scale."""
        on_scale = np.array([label not in self.off_scale for label in self.categories], bool)
        return np.where(on_scale, np.cumsum(on_scale) - 1.0, np.nan)

    def n_units(self, items: Ints) -> int:
        """Count these items or, where each is a run of bins or characters, those."""
        return len(items) if self.weight is None else round(self.weight[items].sum())

    def ruled_out(self, rater: int) -> Bools:
        """Return, for each item, whether this rater's own answers rightly leave it blank."""
        found = np.zeros(len(self.items), bool)
        if self.inapplicable is not None:
            found[self.inapplicable[self.inapplicable[:, 1] == rater, 0]] = True
            first = self.take(self.rater == rater).first_readings()
            found[first.item] = False  # it was ruled out only on a later occasion
        return found

    def by_period(self) -> "Ratings":
        """Return the same ratings, with the periods as their groups."""
        if self.period is None:
            return self
        return replace(self, group=self.period, groups=self.periods)

    def raters_in(self, role: Role) -> list[str]:
        return [name for name in self.raters if self.design.role(name) == role]

    def given_by(self, role: Role) -> Bools:
        """Return, for each rating, whether its rater has this role."""
        return np.array([self.design.role(name) == role for name in self.raters], bool)[self.rater]

    def independent(self) -> "Ratings":
        """Return the coders' first readings, from which alone the headline is estimated."""
        return (self.take(self.given_by("coder")) if self.design.roles else self).first_readings()

    def reading(self) -> Ints:
        """Return 0 for a rater's first rating of an item, 1 for the second, and so on."""
        cell = self.item * len(self.raters) + self.rater
        order = np.lexsort((cell,) if self.occasion is None else (self.occasion, cell))
        reading = np.empty_like(order)
        reading[order] = np.arange(len(order)) - np.searchsorted(cell[order], cell[order])
        return reading

    def first_readings(self) -> "Ratings":
        """Return each rater's earliest rating of each item, unless they had ruled it out before."""
        if self.occasion is None:
            return self
        pair = self.item * len(self.raters) + self.rater
        order = np.argsort(pair * (self.occasion.max(initial=0) + 1) + self.occasion, kind="stable")
        first = order[np.diff(pair[order], prepend=-1) > 0]
        if self.inapplicable is not None and len(self.inapplicable):
            items, raters, occasions = self.inapplicable.T
            pairs, at = np.unique(items * len(self.raters) + raters, return_index=True)
            own = self.item[first] * len(self.raters) + self.rater[first]
            near = np.searchsorted(pairs, own).clip(max=len(pairs) - 1)
            first = first[(pairs[near] != own) | (occasions[at[near]] > self.occasion[first])]
        return replace(self.take(first), occasion=None)

    def take(self, keep: Bools | Ints) -> "Ratings":
        return replace(
            self,
            item=self.item[keep],
            rater=self.rater[keep],
            value=self.value[keep],
            group=None if self.group is None else self.group[keep],
            parts=None if self.parts is None else self.parts[keep],
            period=None if self.period is None else self.period[keep],
            occasion=None if self.occasion is None else self.occasion[keep],
        )

    def label(self, value: float) -> str:
        if np.isnan(value) or (self.categories and value == OUTSIDE):
            return "(outside the codebook)"
        return self.categories[int(value)] if self.categories else plain(value)
