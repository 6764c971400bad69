"""A study's items, from a list or from the first coders' exports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import combinations, compress

import numpy as np

from irrflow.model.errors import Choice, InputError, listed, quoted
from irrflow.model.ids import BETWEEN, parts_of
from irrflow.model.ratings import Bools
from irrflow.readers.formats.labels import fold, label_key, loose_key
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings import item_ids
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import question
from irrflow.readers.roles.filters import filtered, is_loose_id
from irrflow.readers.roles.layout import Layout
from irrflow.readers.roles.rater_names import current_name
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

FIRST_CODER = "coder"


@dataclass(slots=True)
class Listed:
    """An item's cells in the columns that were asked for, and those who rated it.

    In the ``varying`` columns its rows differ, and the first is kept. The ``loose`` ones are
    parts of a loosely matched id.
    """

    cells: dict[str, str] = field(default_factory=dict)
    coders: set[str] = field(default_factory=set)
    varying: tuple[str, ...] = ()
    loose: tuple[str, ...] = ()

    def describe(self, column: str, cell: str) -> None:
        kept = self.cells[column] = self.cells.get(column) or cell
        if cell not in ("", kept) and label_key(cell) != label_key(kept):
            self.varying = tuple({*self.varying, column})

    def stratum(self, column: str) -> str:
        return (loose_key if column in self.loose else label_key)(
            self.cells[column] if column in self.cells else "; ".join(sorted(self.coders))
        )


def as_list(table: Table, options: ReadOptions) -> Layout:
    """Lay out a table that only lists items, and perhaps who rated each."""
    named = (at for at, name in enumerate(table.header) if vocabulary.names_the_rater(name))
    stated = table.matches(options.rater) if isinstance(options.rater, str) else ()
    return Layout(
        table, [], _id_columns(table, options), next(iter(stated or named), None), None, None, None
    )


def read_items(
    layouts: Sequence[Layout],
    options: ReadOptions,
    columns: Sequence[str] = (),
    spelled: IdSpellings | None = None,
) -> dict[str, Listed]:
    """Return each distinct id once, as it is ``spelled`` or else as these tables have it."""
    for name in columns if layouts else ():
        if name != FIRST_CODER and not any(name in one.table for one in layouts):
            layouts[0].table.positions([name])

    spelled = spelled or IdSpellings(loose=options.loose_ids).add(item_ids.typed_ids(layouts))
    loose = tuple(name for name in columns if is_loose_id(name, options))
    items: defaultdict[str, Listed] = defaultdict(partial(Listed, loose=loose))
    blank = cache(partial(_blank, options))
    for layout, ids in _by_item(layouts, options, spelled):
        abouts = [items[item] for item in ids]
        for name in (name for name in columns if name in layout.table):
            cells = layout.table[name].cells()
            if name in loose and (at := layout.table.position(name)) in layout.item:
                place = layout.item.index(at)
                cells = [parts_of(item)[place] for item in ids] if len(layout.item) > 1 else ids
            for about, cell in zip(abouts, cells, strict=True):
                about.describe(name, cell)
        for rater, rated in _rated_rows(layout, blank).items():
            coders = _coders(layout, rater, options)
            for about, coder in compress(zip(abouts, coders, strict=True), rated.tolist()):
                if coder:
                    about.coders.add(coder)
    return dict(items)


def read_answers(
    layouts: Sequence[Layout], options: ReadOptions, spelled: IdSpellings
) -> dict[tuple[str, str], dict[str, str]]:
    """Return what was typed for each item, by the coder's ``label_key`` and the folded variable."""
    found: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    whose = cache(lambda coder, variable: (label_key(coder), fold(variable)))
    blank = cache(partial(_blank, options))
    for layout, ids in _by_item(layouts, options, spelled):
        for slot in layout.slots:
            coders = _coders(layout, slot.rater, options)
            variables = _column(layout, slot.variable, layout.variable).cells()
            cells = layout.table.columns[slot.column].cells()
            for item, coder, variable, cell in zip(ids, coders, variables, cells, strict=True):
                if answer := cell or blank(variable):
                    found[whose(coder, variable)][item] = answer
    return found


def _by_item(
    layouts: Sequence[Layout], options: ReadOptions, spelled: IdSpellings
) -> Iterator[tuple[Layout, list[str]]]:
    """Yield the rows that count, and their ids. Headers that name an item split their table."""
    for layout in layouts:
        if not layout.item and not any(slot.item for slot in layout.slots):
            raise _needs_ids(layout.table)
        table = filtered(layout.table, options)
        layout = replace(
            layout, table=table.take(table.cells_filled(layout.item) == len(layout.item))
        )
        found = item_ids.item_ids(layout, [layout], options, spelled)
        of_rows = found.cells() if found else [""] * len(layout.table)
        slots = defaultdict(list)
        for slot in layout.slots:
            slots[slot.item].append(slot)
        for part, own in slots.items() or [(None, [])]:
            ids = [BETWEEN.join(filter(None, (one, part))) for one in of_rows] if part else of_rows
            yield replace(layout, slots=own), list(map(spelled, ids)) if part else ids


def _rated_rows(layout: Layout, blank: Callable[[str], str]) -> dict[str | None, Bools]:
    """Return where there are ratings, by the rater that headers name. A list's rows all count."""
    found: dict[str | None, Bools] = {}
    for slot in layout.slots:
        variables = _column(layout, slot.variable, layout.variable)
        counts_blanks = variables.test(lambda name: blank(name.strip()))
        rated = layout.table.columns[slot.column].filled | counts_blanks
        found[slot.rater] = rated | found.get(slot.rater, False)
    return found or {None: np.ones(len(layout.table), bool)}


def _blank(options: ReadOptions, variable: str) -> str:
    """Among x marks, an empty cell is a rating too."""
    coding = options.coding(variable)
    return (coding.blank or "") if coding.counts_blanks else ""


def _coders(layout: Layout, rater: str | None, options: ReadOptions) -> list[str]:
    column = _column(layout, rater, layout.rater)
    return column.mapped(lambda name: current_name(name, options)).cells()


def _column(layout: Layout, fixed: str | None, position: int | None) -> Column:
    if fixed or position is None:
        return Column.constant(fixed or "", len(layout.table))
    return layout.table.columns[position]


def _needs_ids(table: Table) -> InputError:
    return table.origin.error(
        "A draw needs an id for each item, but these items are known only by their row.",
        f"Add a column of ids, or of each item's text, and name it with {option('item')}.",
    )


def _id_columns(table: Table, options: ReadOptions) -> list[int]:
    if options.item == ["row"] and "row" not in table:
        raise _needs_ids(table)
    if options.item:
        table.positions(options.item)
        return [table.position(name) for name in options.item]
    named = [
        position for position, name in enumerate(table.header) if vocabulary.names_the_item(name)
    ]
    if len(table.header) == 1 or len(named) == 1:
        return named or [0]
    if named and _are_all_needed(table, named):
        return named
    names = [table.selector(position) for position in named or range(len(table.header))]
    choices = [Choice(name, {"item": [name]}) for name in names]
    choices += [Choice(" and ".join(names), {"item": names})] if named else []
    cause = f"The items' ids could be in any of {listed(list(map(quoted, names)))}."
    raise question(table, cause, choices, f"Choose with {option('item')}.")


def _are_all_needed(table: Table, positions: list[int]) -> bool:
    """Whether the columns tell the rows apart, and would not without any one of them."""

    def tell_apart(own: Iterable[int]) -> bool:
        return len(set(zip(*(table.columns[at].cells() for at in own), strict=True))) == len(table)

    fewer = combinations(positions, len(positions) - 1)
    return tell_apart(positions) and not any(map(tell_apart, fewer))


def id_parts(ids: Sequence[str], columns: Sequence[str]) -> dict[str, Column]:
    """Take whole ids apart again. The result is empty unless each has a part for each column."""
    parts = [parts_of(one) if len(columns) > 1 else [one] for one in ids]
    if any(len(own) != len(columns) and own != [""] for own in parts):
        return {}
    return {name: Column.of(own[at % len(own)] for own in parts) for at, name in enumerate(columns)}
