"""Trying columns as the items' ids, over the rows of all tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from irrflow.model.ratings import Ints
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import (
    MOST_COMPARED,
    common,
    key_columns,
    stacked,
    table_of_each_row,
)
from irrflow.readers.roles.evidence import SOME_CROSSING, crossing
from irrflow.readers.roles.profile import Profile
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys

MOST_PARTS = 5
Key = TypeVar("Key", str, int)


class Trial(NamedTuple):
    """The share of rows whose id repeats, and whether any id links two raters."""

    names: list[str]
    repeats: float
    links: bool


@dataclass(frozen=True, eq=False)
class IdTrials:
    """The rows of all tables, on which columns are tried as ids."""

    tables: list[Table]
    options: ReadOptions

    @cached_property
    def scope(self) -> Ints:
        """The rows within which an id must not repeat: one rater's, for one variable and occasion."""
        tables, options = self.tables, self.options
        keys = filter(None, (options.rater, options.variable_column, options.occasion))
        parts = [stacked(tables, name).codes for name in keys]
        if not options.rater:
            parts.append(table_of_each_row(tables))
        return row_keys(parts)

    def trial(self, names: Sequence[str]) -> Trial:
        columns = [stacked(self.tables, name) for name in names]
        whole = np.logical_and.reduce([column.filled for column in columns])
        if 4 * whole.sum() < len(whole) or not whole.any():
            return Trial(list(names), 1.0, False)
        ids = row_keys(column.codes[whole] for column in columns)
        scoped = int(row_keys([ids, self.scope[whole]]).max()) + 1
        return Trial(list(names), 1 - scoped / len(ids), scoped > ids.max() + 1)

    def completions(self, names: list[str], free: dict[int, Profile]) -> list[str]:
        """Return the columns that tell apart the rows which these ids leave alike."""
        keys = row_keys([self.scope, *(stacked(self.tables, name).codes for name in names)])
        repeats = self.trial(names).repeats
        others = (p for p in key_columns(self.tables[0], opened(self.options)) if p in free)
        return [
            name
            for name in common(self.tables, others)
            if name not in names
            and (crossing(keys, stacked(self.tables, name)) > SOME_CROSSING or _is_known_part(name))
            and self.trial([*names, name]).repeats <= repeats / 20
        ]


def id_sets(columns: list[Key]) -> list[list[Key]]:
    """Return the ids worth trying: each column alone, then the first two, the first three, and so on."""
    longest = min(len(columns), MOST_PARTS)
    return [[one] for one in columns[:MOST_COMPARED]] + [columns[:n] for n in range(2, longest + 1)]


def opened(options: ReadOptions) -> ReadOptions:
    """A cluster, a group or a filter may be part of an id."""
    return options.updated(cluster=None, group_by=None, period=None, where={}, exclude={})


def _is_known_part(name: str) -> bool:
    return vocabulary.names_an_occasion(name) or vocabulary.describes_the_item(name)
