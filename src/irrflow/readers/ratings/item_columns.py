"""What is known of each item, and the filters and groups that a source takes from there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from irrflow.model.ratings import Bools, Ints
from irrflow.readers.formats.labels import fold, label_key
from irrflow.readers.formats.table import Column, Origin, Table
from irrflow.readers.ratings import conditions, item_ids
from irrflow.readers.ratings.entries import UNSTATED, Entries
from irrflow.readers.ratings.facets import BLANK, Facet, with_blank
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.ratings.gather import Gathered
from irrflow.readers.ratings.id_spellings import IdSpellings, spelled_alike
from irrflow.readers.ratings.lists import Lists, wanted_columns
from irrflow.readers.roles.filters import Conditions, is_loose_id, passes
from irrflow.readers.roles.layout import Layout
from irrflow.settings.reading import ReadOptions

_NOWHERE = Origin(Path(), "the items")


@dataclass(frozen=True, eq=False)
class ItemColumns:
    """The parts of the id, and the ``facts`` on which all rows of an item agree, as for Ratings.items.

    What is unknown is an empty text.
    """

    ids: dict[str, list[str]] = field(default_factory=dict)
    facts: dict[str, list[str]] = field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)


def item_columns(
    items: Sequence[str], layouts: Sequence[Layout], lists: Lists, options: ReadOptions
) -> ItemColumns:
    table, n_ids = _described(items, layouts, options)
    table = lists.joined(table, options.updated(item=table.header[:n_ids]))
    named = list(zip(table.header, table.columns, strict=True))
    return ItemColumns(
        {name: column.cells() for name, column in named[:n_ids]},
        {name: column.cells() for name, column in named[n_ids:] if column.filled.any()},
        {name: column.value_labels for name, column in named if column.value_labels},
    )


def _described(
    items: Sequence[str], layouts: Sequence[Layout], options: ReadOptions
) -> tuple[Table, int]:
    """Return a row for each item, and how many of its columns are the id."""
    place = {item: number for number, item in enumerate(items)}
    spelled = IdSpellings(items, loose=options.loose_ids)
    given: dict[str, list[tuple[str, Ints, Column]]] = {}
    rated = {fold(one.table.name(slot.column)) for one in layouts for slot in one.slots}
    for layout in layouts:
        if any(slot.item for slot in layout.slots):
            continue
        ids = item_ids.item_ids(layout, layouts, options, spelled)
        if ids is None:
            continue
        item = np.array([place.get(text, UNSTATED) for text in ids.trimmed], np.intp)[ids.codes]
        of_ratings = (layout.rater, layout.variable, layout.occasion)
        for position, name in enumerate(layout.table.header):
            if name and position not in of_ratings and fold(name) not in rated:
                column = layout.table.columns[position]
                known = column.filled & (item != UNSTATED)
                given.setdefault(fold(name), []).append((name, item[known], column.take(known)))
    first = layouts[0]
    names = [first.table.name(position) for position in first.item]
    names += ["item"] * (not names or any(slot.item for slot in first.slots))
    parts = [item.split(" / ", len(names) - 1) for item in items]
    columns = []
    for at, name in enumerate(names):
        cells = [own[at].replace(" // ", " / ") if at < len(own) else "" for own in parts]
        typed = _per_item(given.pop(fold(name), []), len(items), must_agree=False)
        pairs = zip(typed.cells() if typed and not options.loose_ids else cells, cells, strict=True)
        columns.append(Column.of(text or cell for text, cell in pairs))
    table = Table(_NOWHERE, names, columns, np.arange(len(items)))
    others = {fold(one.table.name(at)) for one in layouts if len(one.item) == 1 for at in one.item}
    for key, own in given.items():
        is_whole_id = key in others and key not in map(fold, wanted_columns(options))
        if not is_whole_id and (fact := _per_item(own, len(items), must_agree=True)):
            table = table.with_column(own[0][0], fact)
    return table, len(names)


def _per_item(
    given: list[tuple[str, Ints, Column]], n_items: int, *, must_agree: bool
) -> Column | None:
    if not given:
        return None
    item = np.concatenate([item for _, item, _ in given])
    cells = Column.stacked_with_labels([column for *_, column in given])
    codes = np.full(n_items, len(cells.texts))
    codes[item[::-1]] = cells.codes[::-1]
    differ = codes[item] != cells.codes
    if must_agree and differ.any():
        spelled = Column.of(map(label_key, cells.texts)).codes
        if (spelled[codes[item]] != spelled[cells.codes]).any():
            return None
    return Column(codes, [*cells.texts, ""], cells.value_labels)


def completed(
    gathered: Gathered, file_sets: Sequence[FileSet], lists: Lists, options: ReadOptions
) -> Gathered:
    """Hold sheets and keys to the study's filters, groups and clusters, whose columns they may lack."""
    wanted = wanted_columns(options)
    if wanted and (len(file_sets) > 1 or wanted_columns(file_sets[0].options) != wanted):
        gathered = _Completion(gathered, lists, options).applied()
    return replace(gathered, findings=(*gathered.findings, *lists.findings))


class _Completion:
    def __init__(self, gathered: Gathered, lists: Lists, options: ReadOptions) -> None:
        self.gathered, self.options = gathered, options
        table, n_ids = _described(gathered.items, gathered.layouts, options)
        self.items = lists.joined(table, options.updated(item=table.header[:n_ids]))

    def applied(self) -> Gathered:
        gathered, options = self.gathered, self.options
        variables = [
            one.take(self._passes(one)) if one.places else one for one in gathered.variables
        ]
        gathered = replace(gathered, variables=variables)
        if options.group_by:
            own = [one.group for one in variables]
            numbers, groups = self._facet(options.group_by, variables, own, gathered.groups)
            variables = [replace(one, group=n) for one, n in zip(variables, numbers, strict=True)]
            gathered = replace(gathered, variables=variables, groups=groups)
        if options.period:
            own = [one.period for one in variables]
            numbers, periods = self._facet(options.period, variables, own, gathered.periods)
            variables = [replace(one, period=n) for one, n in zip(variables, numbers, strict=True)]
            gathered = replace(gathered, variables=variables, periods=periods)
        if options.cluster and options.cluster in self.items:
            column = self.items[options.cluster]
            is_loose = is_loose_id(options.cluster, options)
            gathered = self._clustered(gathered, spelled_alike(column) if is_loose else column)
        return gathered

    def _cells(self, entries: Entries, name: str) -> tuple[Column, Bools]:
        """Return each entry's own cell or else its item's, and whether either is there."""
        own, is_there = entries.beside(name)
        if len(self.items.matches(name)) != 1:
            return own, is_there
        fact = self.items[name].take(entries.item)
        both, size = Column.stacked_with_labels([own, fact]), len(entries.item)
        codes = np.where(is_there & own.filled, both.codes[:size], both.codes[size:])
        column = Column(codes, both.texts, both.value_labels)
        return column, is_there | fact.filled

    def _passes(self, entries: Entries) -> Bools:
        options, keep = self.options, np.ones(len(entries.item), bool)
        where = conditions.split(entries.name, options)[1]
        tests: list[tuple[str, Conditions, Conditions]] = []
        for wanted in (options.where, where):
            tests += [(name, {name: values}, {}) for name, values in wanted.items()]
        for unwanted in (options.exclude, options.own(entries.name).exclude):
            tests += [(name, {}, {name: values}) for name, values in unwanted.items()]
        for name, *test in tests:
            column, is_known = self._cells(entries, name)
            table = Table(_NOWHERE, [name], [column], entries.serial)
            keep &= passes(table, *test, options=options) | ~is_known
        return keep

    def _facet(
        self,
        name: str,
        variables: Sequence[Entries],
        numbers: Sequence[Ints | None],
        names: Sequence[str],
    ) -> tuple[list[Ints | None], tuple[str, ...]]:
        facet, found = Facet(), list[Ints | None]()
        labels = [*("" if label == BLANK else label for label in names), ""]
        for entries, own in zip(variables, numbers, strict=True):
            stated = np.full(len(entries.item), len(names)) if own is None else own
            number = facet.of(Column(stated, labels))
            if (lacking := number == UNSTATED).any():
                number[lacking] = facet.of(self._cells(entries, name)[0].take(lacking))
            found.append(number)
        if not facet.names():
            return list(numbers), tuple(names)
        return with_blank(found, facet.names(), [len(one.item) for one in variables])

    def _clustered(self, gathered: Gathered, column: Column) -> Gathered:
        """An item whose participant is unknown is a cluster of its own."""
        pairs = zip(column.mapped(label_key).cells(), gathered.items, strict=True)
        clusters = Column.of(participant or item for participant, item in pairs)
        return replace(
            gathered, cluster=clusters.codes.astype(np.intp), participants=clusters.texts
        )
