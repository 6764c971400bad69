"""Columns that hold the reference or a model's answers, beside those of the coders."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from irrflow.model.errors import listed, quoted
from irrflow.readers.formats.labels import fold, label_key
from irrflow.readers.formats.table import Table
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.roles.layout import Layout, Slot
from irrflow.readers.roles.rater_names import has_role, is_among
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys

_BETWEEN = "[ _.:-]+"


def with_standards(layout: Layout, options: ReadOptions) -> Layout:
    """Add a slot for each such column that the layout has left unread."""
    table, slots = layout.table, layout.slots
    if (
        not (options.models or options.reference)
        or not slots
        or len({slot.item for slot in slots}) > 1
    ):
        return layout
    free = [at for at in range(len(table.header)) if at not in layout.used_columns()]
    variables = list(dict.fromkeys(slot.variable for slot in slots))
    added = []
    for column in free:
        for rater, variable in _splits(table.name(column), variables):
            if has_role(rater, options):
                own = variable or _variable_of(layout, column, variables)
                added.append(Slot(column, own, rater, slots[0].item))
                break
    return replace(layout, slots=[*slots, *added]) if added else layout


def _splits(header: str, variables: list[str | None]) -> Iterator[tuple[str, str | None]]:
    """Yield the rater and the variable that a header such as ``Gold_tone`` may name."""
    for name in sorted(filter(None, variables), key=len, reverse=True):
        escaped = re.escape(name)
        for pattern in (f"(.+?){_BETWEEN}{escaped}", f"{escaped}{_BETWEEN}(.+)"):
            if parts := re.fullmatch(pattern, header, re.IGNORECASE):
                yield parts[1], name
    yield header, None


def _variable_of(layout: Layout, column: int, variables: list[str | None]) -> str | None:
    """Among several variables, a column belongs to the only one whose labels it uses."""
    if len(variables) == 1:
        return variables[0]
    table = layout.table
    labels = set(map(label_key, table.columns[column].counts))
    sharing = {
        slot.variable
        for slot in layout.slots
        if labels & set(map(label_key, table.columns[slot.column].counts))
    }
    if len(sharing) == 1:
        return sharing.pop()
    name, known = table.name(column), list(filter(None, variables))
    raise table.origin.error(
        f"Column {quoted(name)} could rate any of {listed(list(map(quoted, known)))}.",
        f"Add the variable to its heading, as in {quoted(f'{name}_{known[0]}')}.",
    )


def is_reference_column(table: Table, slot: Slot, options: ReadOptions) -> bool:
    """Such a column gives one value for an item, however many rows the item has."""
    if not (slot.rater and is_among(slot.rater, [options.reference], options)):
        return False
    return fold(slot.rater) in fold(table.name(slot.column))


def once_per_item(entries: Entries, raters: Collection[int]) -> Entries:
    """Drop the copies of these raters' values, which stand in each row of an item."""
    if not raters:
        return entries
    keep = ~np.isin(entries.rater, list(raters))
    own = np.flatnonzero(~keep)
    keys = row_keys([entries.readings()[own], entries.cells.codes[own]])
    keep[own[np.unique(keys, return_index=True)[1]]] = True
    return entries.take(keep)
