"""Which item each row is about, and the rows that are about none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from irrflow.model.errors import Problem, Problems, listed
from irrflow.model.ids import joined
from irrflow.model.ratings import Bools, Ints
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.ratings.id_spellings import IdSpellings
from irrflow.readers.roles.filters import FILTERED_OUT
from irrflow.readers.roles.layout import Layout
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys


def identified(layout: Layout, problems: Problems) -> Layout:
    """Leave out the rows that lack an id, and report those among them that hold ratings."""
    table = layout.table
    rated = table.cells_filled([slot.column for slot in layout.slots]) > 0
    parts = table.cells_filled(layout.item)
    whole = parts == len(layout.item)

    def report(rows: Bools, column: int, role: str) -> None:
        if rows.any():
            name = table.name(column)
            mend = (
                f"Fill it in, or leave such rows out with {option('exclude', typed(name + '='))}."
            )
            numbers = tuple(table.rows[rows].tolist())
            cause = f"There is a rating but no {role}."
            problems.append(Problem(cause, mend, str(table.origin), numbers, name))

    if layout.item:
        # Without an id or a rater, a row under the table is a total or a note.
        inside = (np.cumsum(whole) > 0) & (np.cumsum(whole[::-1])[::-1] > 0)
        if layout.rater is not None:
            inside |= table.columns[layout.rater].filled
        report(rated & inside & (parts == 0), layout.item[0], "item")
    roles = {
        "rater": layout.rater,
        "variable": layout.variable,
        "cluster": layout.cluster,
    }
    keys = {role: column for role, column in roles.items() if column is not None}
    for role, column in keys.items():
        report(rated & whole & ~table.columns[column].filled, column, role)
    kept = table.without(~whole, "no complete item id")
    kept = kept.without(kept.cells_filled(keys.values()) < len(keys), "no rating")
    return replace(layout, table=kept)


def item_ids(
    layout: Layout, layouts: Sequence[Layout], options: ReadOptions, spelled: IdSpellings
) -> Column | None:
    """Return each row's id, or None where the headers alone name the items."""
    if not layout.item:
        return _row_names(layout, layouts, options) if layout.by_position else None
    ids = _as_typed(layout)
    return ids.mapped(lambda text: spelled(text.strip())) if options.loose_ids else ids


def typed_ids(layouts: Sequence[Layout]) -> Iterator[str]:
    """Yield the id of every row that has a whole one."""
    for layout in (one for one in layouts if one.item):
        is_whole = layout.table.cells_filled(layout.item) == len(layout.item)
        yield from _as_typed(layout).take(is_whole).cells()


def _as_typed(layout: Layout) -> Column:
    columns = [layout.table.columns[column] for column in layout.item]
    return columns[0] if len(columns) == 1 else _composite(columns)


def _composite(columns: list[Column]) -> Column:
    keys = row_keys(column.codes for column in columns)
    examples = np.unique(keys, return_index=True)[1]
    parts = (column.take(examples).cells() for column in columns)
    return Column(keys, list(map(joined, zip(*parts, strict=True))))


def _row_names(layout: Layout, layouts: Sequence[Layout], options: ReadOptions) -> Column:
    table, prefix = layout.table, ""
    rows = table.rows
    if (
        options.rater_from or options.name_pattern or options.occasion_from
    ) and not options.batches:  # coders' files, matched by position
        rows = _positions(table) + layouts[0].table.first_row
    elif len(layouts) > 1:
        names = [each.table.origin.title for each in layouts]
        is_distinct = len(set(names)) == len(names)
        prefix = f"{table.origin.title} " if is_distinct else f"table {layouts.index(layout) + 1} "
    return Column(np.arange(len(table)), [f"{prefix}row {row}" for row in rows.tolist()])


def _positions(table: Table) -> Ints:
    """Count rows from the first under the header; an empty row keeps its place."""
    return table.rows - table.first_row


def check_positions(layouts: Sequence[Layout], options: ReadOptions) -> None:
    """Without ids, the rows themselves must say which item is which."""
    by_name: defaultdict[str | None, list[Table]] = defaultdict(list)
    for layout in layouts:
        if layout.by_position and layout.slots:
            by_name[layout.slots[0].item].append(layout.table)
    for tables in by_name.values():
        _check_lengths(tables, options)


def _check_lengths(tables: list[Table], options: ReadOptions) -> None:
    lengths = [int(_positions(table).max(initial=-1)) + 1 for table in tables]
    mend = f"Add a column of item ids, and name it with {option('item')}."
    if any(options.coding(name).counts_blanks for name in ("", *options.variables)):
        for table, length in zip(tables, lengths, strict=True):
            if length > len(table) + table.left_out[FILTERED_OUT]:
                cause = "An empty row could be an item that no one marked, or only a gap."
                raise table.origin.error(cause, mend)
    are_coders = options.rater_from in ("file", "sheet", "folder") and not options.variable_from
    if are_coders and len(set(lengths)) > 1:
        sizes = listed([f"{t.origin}: {n:,}" for t, n in zip(tables, lengths, strict=True)])
        cause = f"There is no item id, and the coders' rows do not line up ({sizes})."
        raise tables[0].origin.error(cause, mend)
