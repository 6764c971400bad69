"""Melting laid-out tables into each variable's entries."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, repeat

import numpy as np

from irrflow.model.errors import Problem, Problems, listed, quoted
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Bools, Ints
from irrflow.readers.formats import limits
from irrflow.readers.formats.labels import fold, label_key, tidy
from irrflow.readers.formats.table import Column, Table, in_natural_order
from irrflow.readers.ratings import conditions, identity, item_ids
from irrflow.readers.ratings.entries import Entries, Place
from irrflow.readers.ratings.facets import Facet, codes_of, with_blank, with_first
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.ratings.standards import is_reference_column, once_per_item, with_standards
from irrflow.readers.roles.filters import filtered, passes
from irrflow.readers.roles.layout import Layout, Slot
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions


@dataclass(frozen=True, eq=False)
class Gathered:
    """``tables`` are the ones read, less the rows that were left out; ``layouts`` have all rows.

    ``rater_keys`` stand for every name that was met, also those renamed or left out.
    ``named_occasions`` lack the one that is made up for first readings without a name.
    """

    variables: list[Entries]
    tables: list[Table]
    layouts: list[Layout]
    items: list[str]
    cluster: Ints | None
    participants: list[str]
    respelled_raters: int
    groups: tuple[str, ...] = ()
    periods: tuple[str, ...] = ()
    occasions: tuple[str, ...] = ()
    rater_keys: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()
    named_occasions: tuple[str, ...] = ()


class _Index:
    """Numbers texts in order of first sight."""

    def __init__(self) -> None:
        self._only: list[str] = []  # most studies have one table, which needs no dictionary
        self._numbers: dict[str, int] = {}
        self._last: tuple[list[str], Ints] = [], np.zeros(0, np.intp)

    def texts(self) -> list[str]:
        return self._only or list(self._numbers)

    def numbered(self, texts: list[str]) -> Ints:
        numbers = self._numbers
        if texts == self._last[0]:  # raters' files mostly hold the same ids in the same order
            return self._last[1]
        if not (numbers or self._only) and len(set(texts)) == len(texts):
            self._only, found = texts, np.arange(len(texts))
        else:
            numbers.update(zip(self._only, count()))
            self._only = []
            found = np.fromiter(map(numbers.get, texts, repeat(-1)), np.intp, len(texts))
            for at in np.flatnonzero(found < 0).tolist():
                found[at] = numbers.setdefault(texts[at], len(numbers))
        self._last = texts, found
        return found

    def of(self, column: Column) -> Ints:
        used = np.flatnonzero(column.times)
        numbers = np.zeros(len(column.texts), np.intp)
        numbers[used] = self.numbered(column.trimmed[used].tolist())
        return numbers[column.codes]


def gather(layouts: list[Layout], options: ReadOptions, problems: Problems) -> Gathered:
    """Add to ``problems`` whatever does not keep the remaining rows from being checked."""
    melt = _Melt(options, layouts)
    layouts = [with_standards(layout, options) for layout in layouts]
    wanted = (melt.raters.wanted_rows(filtered(one.table, options), one.rater) for one in layouts)
    kept = [
        item_ids.identified(replace(layout, table=table), problems)
        for layout, table in zip(layouts, wanted, strict=True)
    ]
    item_ids.check_positions(kept, options)
    spelled = IdSpellings(loose=options.loose_ids).add(item_ids.typed_ids(layouts))
    for number, layout in enumerate(kept):
        melt.add(number, layout, item_ids.item_ids(layout, kept, options, spelled))
    return melt.finished([layout.table for layout in kept], layouts, problems)


class _Melt:
    def __init__(self, options: ReadOptions, layouts: list[Layout]) -> None:
        self.options = options
        self.participant = IdSpellings(loose=options.loose_ids).add(
            cell
            for one in layouts
            if one.cluster is not None and one.cluster in one.item
            for cell in one.table.columns[one.cluster].cells()
        )
        self.raters = identity.Roster(options, are_tested=True)
        self.items, self.clusters = _Index(), _Index()
        self.groups, self.periods, self.occasions = Facet(), Facet(), Facet()
        self.repeating: set[int] = set()
        self.pieces: dict[str, list[Entries]] = {name: [] for name in options.variables}
        self.spellings = {fold(name): name for name in options.variables}
        self.memberships: list[identity.Membership] = []

    def add(self, number: int, layout: Layout, ids: Column | None) -> None:
        table = layout.table
        row_rater = self.raters.of_rows(layout)
        group = period = cluster = row_item = row_occasion = None
        if layout.occasion is not None:
            row_occasion = self.occasions.of(table.columns[layout.occasion])
        if layout.group is not None:
            group = self.groups.of(table.columns[layout.group])
        if self.options.period:
            period = self.periods.of(table[self.options.period])
        if layout.cluster is not None:
            named = table.columns[layout.cluster].mapped(self.participant)
            cluster = self.clusters.of(named.mapped(label_key))
        if ids is not None and not all(slot.item for slot in layout.slots):
            row_item = self.items.of(ids)
        for slot in layout.slots:
            rater = row_rater if slot.rater is None else self.raters.of_name(slot.rater, len(table))
            if rater is None:
                continue
            occasion = row_occasion
            if slot.occasion:
                occasion = np.full(len(table), self.occasions.number(slot.occasion))
            elif is_reference_column(table, slot, self.options):
                occasion = None
                self.repeating.update(rater[:1].tolist())
            item = row_item
            if item is None or slot.item:
                item = self._header_items(slot, ids, len(table))
            if cluster is not None:
                self.memberships.append(identity.Membership(table, item, cluster))
            column = table.columns[slot.column]
            for name, chosen in self._variables(layout, slot):
                counts_blanks = self.options.coding(name).counts_blanks
                taken = chosen if counts_blanks else chosen & column.filled
                rows = slice(None) if taken.all() else np.flatnonzero(taken)
                place = Place(
                    str(table.origin),
                    table.name(slot.column),
                    0,
                    table.rows[rows],
                    number,
                    table,
                    rows,
                )
                piece = Entries(
                    name,
                    items=(),  # the names come when the pieces are joined
                    raters=(),
                    item=item[rows],
                    rater=rater[rows],
                    cells=column.take(rows),
                    serial=np.arange(len(place.rows)),
                    places=[place],
                    group=None if group is None else group[rows],
                    period=None if period is None else period[rows],
                    occasion=None if occasion is None else occasion[rows],
                    has_blanks=bool((chosen & ~column.filled).any()),
                )
                self.pieces.setdefault(name, []).append(piece)

    def _header_items(self, slot: Slot, ids: Column | None, length: int) -> Ints:
        if ids is None:
            return np.full(length, self.items.numbered([slot.item or ""])[0])
        names = [f"{text.strip()} / {slot.item}" for text in ids.texts]
        return self.items.of(Column(ids.codes, names))

    def _variables(self, layout: Layout, slot: Slot) -> Iterator[tuple[str, Bools]]:
        """Yield the slot's variable, or each one that its rows name, with the rows that count."""
        table = layout.table
        for text, rows in self._named(layout, slot):
            name = self.spellings.setdefault(fold(text), text)
            where = conditions.split(name, self.options)[1]
            yield (
                name,
                rows & passes(table, where, self.options.own(name).exclude, options=self.options),
            )

    def _named(self, layout: Layout, slot: Slot) -> Iterator[tuple[str, Bools]]:
        table, declared = layout.table, self.options.variables
        if slot.variable is not None or layout.variable is None:
            yield slot.variable or "", np.ones(len(table), bool)
            return
        column = table.columns[layout.variable]
        folded = column.mapped(fold)
        spelling = {fold(text): tidy(text) for text in reversed(column.counts)}
        if len(spelling) > limits.VARIABLES and not declared:
            cause = (
                f"{len(spelling):,} variables are named in one column, "
                f"which is beyond irrflow's limit of {limits.VARIABLES:,} variables."
            )
            raise table.origin.error(cause, f"Check {option('variable_column')}.")
        for code, key in enumerate(folded.texts):
            if key in spelling and (key in self.spellings or not declared):
                yield spelling[key], folded.codes == code

    def finished(self, tables: list[Table], layouts: list[Layout], problems: Problems) -> Gathered:
        """Raters are put in natural order, so that row order changes nothing."""
        items = self.items.texts()
        raters, rater_places = in_natural_order(list(self.raters.spellings.names()))
        variables = []
        for name, pieces in self.pieces.items():
            problems += _conflicting_labels(name, pieces)
            entries = once_per_item(_joined(name, pieces, items, raters), self.repeating)
            variables.append(replace(entries, rater=rater_places[entries.rater]))
        cluster, clusters = None, self.clusters.texts()
        with problems.collecting():
            cluster = identity.cluster_of_items(self.memberships, items, clusters, self.options)
        found = Gathered(
            variables,
            tables,
            layouts,
            items,
            cluster,
            clusters,
            self.raters.spellings.respelled,
            self.groups.names(),
            self.periods.names(),
            self.occasions.names(),
            frozenset(self.raters.seen),
        )
        return in_order(found, self.options)


def in_order(gathered: Gathered, options: ReadOptions) -> Gathered:
    """Order the groups, periods and occasions, and give one to each entry that has none."""
    variables = gathered.variables
    sizes = [len(one.item) for one in variables]
    group, groups = with_blank([one.group for one in variables], gathered.groups, sizes)
    period, periods = with_blank([one.period for one in variables], gathered.periods, sizes)
    named = gathered.occasions
    occasion, occasions = with_first(variables, named, options, codes_of(gathered.layouts))
    variables = [
        replace(one, group=group[at], period=period[at], occasion=occasion[at])
        for at, one in enumerate(variables)
    ]
    return replace(
        gathered,
        variables=variables,
        groups=groups,
        periods=periods,
        occasions=occasions,
        named_occasions=named,
    )


def _conflicting_labels(name: str, pieces: list[Entries]) -> list[Problem]:
    meanings: defaultdict[str, set[str]] = defaultdict(set)
    for piece in pieces:
        for code, label in piece.cells.value_labels.items():
            meanings[code].add(fold(label))
    unclear = [quoted(code) for code, labels in meanings.items() if len(labels) > 1]
    cause = (
        f"In {quoted(name)}, the raters' value labels give different meanings to {listed(unclear)}."
    )
    mend = "Make the value labels the same for all raters, recoding where the numbers differ."
    return [Problem(cause, mend, pieces[0].places[0].file)] if unclear else []


def _joined(name: str, pieces: list[Entries], items: list[str], raters: list[str]) -> Entries:
    if not pieces:
        empty = np.zeros(0, np.intp)
        return Entries(name, items, raters, empty, empty, Column(empty, []), empty)
    return replace(Entries.stacked(pieces), items=items, raters=raters)
