"""One variable's cells, gathered from all tables but not yet interpreted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irrflow.model.design import Design
from irrflow.model.errors import Choice, Problem, listed, quoted
from irrflow.model.estimate import Level
from irrflow.model.ratings import Bools, Floats, Ints, Ratings
from irrflow.notation.numbers import counted
from irrflow.readers.formats.table import Column, Table

# The group, period or occasion of an entry whose table does not give one.
UNSTATED = -1
MOST_PLACES = 3
MOST_PAIRED = 200_000


@dataclass(frozen=True, eq=False)
class Place:
    """A column of one table. Its entries are numbered from ``start``, in the order of ``rows``.

    Those are row numbers as a spreadsheet shows them; ``taken`` selects them from the ``source``.
    """

    file: str | None
    column: str | None
    start: int
    rows: Ints
    table: int = 0
    source: Table | None = None
    taken: Ints | slice = field(default_factory=lambda: slice(None))


@dataclass(frozen=True, eq=False)
class Entries:
    """``serial`` numbers the entries as gathered, and leads back to their places."""

    name: str
    items: Sequence[str]
    raters: Sequence[str]
    item: Ints
    rater: Ints
    cells: Column
    serial: Ints
    places: list[Place] = field(default_factory=list)
    group: Ints | None = None
    has_blanks: bool = False
    occasion: Ints | None = None
    period: Ints | None = None

    @property
    def file(self) -> str | None:
        """The files that hold the entries, as a message names them."""
        files = dict.fromkeys(place.file for place in self.places if place.file)
        return listed(list(files), 3) or None

    def readings(self) -> Ints:
        """Number each entry's item, rater and occasion."""
        key = self.item * len(self.raters) + self.rater
        if self.occasion is None:
            return key
        return key * (int(self.occasion.max(initial=0)) + 1) + self.occasion

    @staticmethod
    def stacked(parts: Sequence["Entries"]) -> "Entries":
        """Join entries that number their items and raters alike. All else is the first part's."""
        if len(parts) == 1:
            return parts[0]
        sizes = (sum(len(place.rows) for place in part.places) for part in parts)
        starts = np.cumsum([0, *sizes]).tolist()

        def joined(arrays: list[Ints | None]) -> Ints | None:
            if all(one is None for one in arrays):
                return None
            return np.concatenate(
                [
                    np.full(len(part.item), UNSTATED) if one is None else one
                    for part, one in zip(parts, arrays, strict=True)
                ]
            )

        return replace(
            parts[0],
            item=np.concatenate([part.item for part in parts]),
            rater=np.concatenate([part.rater for part in parts]),
            cells=Column.stacked_with_labels([part.cells for part in parts]),
            serial=np.concatenate(
                [part.serial + at for part, at in zip(parts, starts, strict=False)]
            ),
            places=[
                replace(place, start=place.start + start)
                for part, start in zip(parts, starts, strict=False)
                for place in part.places
            ],
            group=joined([part.group for part in parts]),
            period=joined([part.period for part in parts]),
            occasion=joined([part.occasion for part in parts]),
            has_blanks=any(part.has_blanks for part in parts),
        )

    def take(self, keep: Bools | Ints) -> "Entries":
        return replace(
            self,
            item=self.item[keep],
            rater=self.rater[keep],
            cells=self.cells.take(keep),
            serial=self.serial[keep],
            group=None if self.group is None else self.group[keep],
            period=None if self.period is None else self.period[keep],
            occasion=None if self.occasion is None else self.occasion[keep],
        )

    def as_ratings(
        self, level: Level, categories: tuple[str, ...], value: NDArray[Any], design: Design
    ) -> Ratings:
        return Ratings(
            self.name,
            level,
            categories,
            self.items,
            tuple(self.raters),
            self.item,
            self.rater,
            value,
            design,
            occasion=self.occasion,
            group=self.group,
            period=self.period,
        )

    def pairs(self, values: Floats) -> tuple[Floats, Floats]:
        """Pair each entry with the next of its item. ``values`` go by code, and NaN is passed over."""
        item, codes = self._by_item
        value = values[codes]
        rated = np.flatnonzero(np.isfinite(value))
        is_pair = np.diff(item[rated]) == 0
        return value[rated[:-1][is_pair]], value[rated[1:][is_pair]]

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        """The items and codes in order. Of a vast study, some of the items are evidence enough."""
        some = self.take(self.item % (len(self.item) // MOST_PAIRED + 1) == 0)
        order = np.argsort(some.readings(), kind="stable")
        return some.item[order], some.cells.codes[order]

    def beside(self, name: str) -> tuple[Column, Bools]:
        """Return each entry's cell in another column of its row, and whether its table has one."""
        parts, is_there = [], []
        for place in self.places:
            table, size = place.source, len(place.rows)
            is_there.append(np.full(size, table is not None and len(table.matches(name)) == 1))
            if table is not None and len(table.matches(name)) == 1:
                parts.append(table[name].take(place.taken))
            else:
                parts.append(Column.constant("", size))
        column = Column.stacked_with_labels(parts)
        return column.take(self.serial), np.concatenate(is_there)[self.serial]

    def located(self, which: Bools | Ints | slice) -> Iterator[tuple[Place, Ints]]:
        """Yield each place that holds some of these entries, with their row numbers."""
        serial = np.sort(self.serial[which])
        cuts = np.searchsorted(serial, [place.start for place in self.places[1:]])
        for place, own in zip(self.places, np.split(serial, cuts), strict=False):
            if len(own):
                yield place, place.rows[own - place.start]

    def problem_in_rows(
        self, which: Bools, cause: str, mend: str, choices: tuple[Choice, ...] = ()
    ) -> Problem:
        """Locate what is wrong with whole rows, rather than with their cells."""
        place, rows = next(self.located(which))
        return Problem(cause, mend, place.file, tuple(rows.tolist()), choices=choices)

    def problem(
        self, which: Bools | Ints, cause: str, mend: str, choices: tuple[Choice, ...] = ()
    ) -> Problem:
        """Locate some cells in their first place, and name the next few places too."""
        places = [
            Problem("", mend, place.file, tuple(rows.tolist()), place.column, choices=choices)
            for place, rows in self.located(which)
        ]
        if not places:
            return Problem(cause, mend, choices=choices)
        others = places[1:]
        also = [
            f"{f'{one.file}, ' * (one.file != places[0].file)}row{'s' * (len(one.rows) > 1)} "
            f"{listed(one.rows, 3)}{f', column {quoted(one.column)}' if one.column else ''}"
            for one in others[:MOST_PLACES]
        ]
        also += [f"and {counted(len(others) - MOST_PLACES, 'more column')}"] * (
            len(others) > MOST_PLACES
        )
        return replace(places[0], cause=f"{cause} Also in {'; '.join(also)}." if also else cause)
