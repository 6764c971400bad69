"""Lists of items or participants, whose columns are joined to the tables that lack them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from irrflow.model.errors import quoted
from irrflow.model.estimate import Finding
from irrflow.model.ids import joined
from irrflow.model.ratings import Ints
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import label_key, loose_key
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings.complaints import all_quoted, finding
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys

MOST_COLUMNS_TRIED = 12


def wanted_columns(options: ReadOptions) -> list[str]:
    """Return the columns that the settings filter, group or cluster by."""
    filters = (name for one in options.codings for name in (*one.where, *one.exclude))
    named = (options.cluster, options.group_by, options.period, *filters)
    return list(dict.fromkeys(filter(None, named)))


class Lists:
    """The lists are loaded only when a column is looked for."""

    def __init__(self, load: Callable[[], Sequence[Table]] = tuple) -> None:
        self._load = load
        self._unlisted: dict[str, dict[str, None]] = {}

    @cached_property
    def tables(self) -> Sequence[Table]:
        return self._load()

    def completed(self, table: Table, options: ReadOptions, more: Iterable[str] = ()) -> Table:
        """Add the columns that the settings name, and ``more``, where a list has them."""
        lacking = [name for name in (*wanted_columns(options), *more) if name not in table]
        lacking = [name for name in lacking if any(name in one for one in self.tables)]
        if not lacking:
            return table
        joined = self.joined(table, options, lacking)
        for name in lacking:
            if name not in joined:
                listing = next(one for one in self.tables if name in one)
                raise listing.origin.error(
                    f"The list has {quoted(name)}, but no column of ids that {table.origin} has too.",
                    "Add a column with the item's or participant's id, headed as in the ratings.",
                )
            table = table.with_column(joined.name(joined.position(name)), joined[name])
        return table

    def joined(self, table: Table, options: ReadOptions, needed: Sequence[str] = ()) -> Table:
        """Add every listed column. One list may supply the ids by which another is joined."""
        waiting = list(self.tables)
        for by_name in [True] * len(waiting) + [False, True]:
            for listing in list(waiting):
                keys = (_keys_by_name if by_name else _keys_by_value)(table, listing, options)
                if keys:
                    table = self._with(table, listing, keys, needed)
                    waiting.remove(listing)
        return table

    def _with(
        self, table: Table, listing: Table, keys: list[tuple[int, int]], needed: Sequence[str]
    ) -> Table:
        listing = listing.take(listing.cells_filled(at for _, at in keys) == len(keys))
        own, theirs = _numbered(table, listing, keys)
        first = np.full(int(max(own.max(initial=0), theirs.max(initial=0))) + 1, len(listing))
        first[theirs[::-1]] = np.arange(len(listing))[::-1]
        needs = {position for name in needed for position in listing.matches(name)}
        for position, column in enumerate(listing.columns):
            name = listing.header[position]
            if not name or name in table or position in (at for _, at in keys):
                continue
            codes = column.mapped(label_key).codes
            if len(differing := np.flatnonzero(codes != codes[first[theirs]])):
                if position not in needs:
                    continue
                rows = listing.rows[[first[theirs[differing[0]]], differing[0]]]
                cause = f"One id is listed twice, with different values of {quoted(name)}."
                raise listing.origin.error(cause, "Delete or correct one.", tuple(rows.tolist()))
            padded = np.append(column.codes, len(column.texts))
            added = replace(column, codes=padded[first[own]], texts=[*column.texts, ""])
            table = table.with_column(name, added)
        if needs:
            has_id = table.cells_filled(at for at, _ in keys) == len(keys)
            absent = table.take(has_id & (first[own] == len(listing)))
            ids = zip(*(absent.columns[at].cells() for at, _ in keys), strict=True)
            self._unlisted.setdefault(listing.origin.path.name, {}).update(
                dict.fromkeys(map(joined, ids))
            )
        return table

    @property
    def findings(self) -> list[Finding]:
        return [
            finding(
                f"The list {file} lacks {counted(len(ids), 'id')} ({all_quoted(list(ids), 5)}), "
                "for which its columns count as empty.",
                "clear",
            )
            for file, ids in self._unlisted.items()
            if ids
        ]


def _numbered(table: Table, listing: Table, keys: list[tuple[int, int]]) -> tuple[Ints, Ints]:
    """Number the rows of both by their ids. Excel drops the zeros of 007, so that is allowed for."""
    columns = []
    for own, theirs in keys:
        listed = listing.columns[theirs].counts
        stay_apart = len(set(map(loose_key, listed))) == len(listed)
        both = Column.stacked([table.columns[own], listing.columns[theirs]]).mapped(str.strip)
        columns.append((both.mapped(loose_key) if stay_apart else both).codes)
    numbers = row_keys(columns)
    return numbers[: len(table)], numbers[len(table) :]


def _is_unique(column: Column) -> bool:
    return bool(column.counts) and max(column.counts.values()) == 1


def _keys_by_name(table: Table, listing: Table, options: ReadOptions) -> list[tuple[int, int]]:
    """Return pairs of positions: the id's columns that both have, or else one that is unique."""
    shared = {
        found[0]: position
        for position, name in enumerate(listing.header)
        if name and len(found := table.matches(name)) == 1
    }
    ids = [at for name in options.item for at in table.matches(name) if at in shared]
    if ids:
        return [(at, shared[at]) for at in ids]
    unique = [pair for pair in shared.items() if _is_unique(listing.columns[pair[1]])]
    return unique[:1] or (list(shared.items()) if len(shared) > 1 and not options.item else [])


def _keys_by_value(table: Table, listing: Table, options: ReadOptions) -> list[tuple[int, int]]:
    """Where the headings differ, the list's first column must hold the ids of just one column."""
    if not listing.columns or not _is_unique(listing.columns[0]):
        return []
    listed = set(map(loose_key, listing.columns[0].counts))
    named = [at for name in (*options.item, options.cluster) if name for at in table.matches(name)]
    fitting = []
    for position in named or range(min(len(table.header), MOST_COLUMNS_TRIED)):
        ids = set(map(loose_key, table.columns[position].counts))
        shared = len(ids & listed)
        if shared > 0.8 * len(ids) and (len(named) == 1 or 2 * shared > len(listed)):
            fitting.append((position, 0))
    return fitting if len(set(fitting)) == 1 else []
