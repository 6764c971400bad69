"""Whether the rows that are taken for one item really are one: another column may say not."""

from collections.abc import Sequence

import numpy as np

from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import MOST_COMPARED, profile
from irrflow.readers.roles.evidence import is_fixed_by
from irrflow.readers.roles.layout import Layout
from irrflow.readers.roles.profile import Profile
from irrflow.stats.arrays import row_keys

ROWS_CHECKED = 20_000


def contradicting_column(layouts: Sequence[Layout]) -> str | None:
    """Name a column, such as the text, whose values are each coder's once but under other items."""
    layouts = [one for one in layouts if _has_one_rater_a_row(one)][:MOST_COMPARED]
    tables = [layout.table.take(slice(ROWS_CHECKED)) for layout in layouts]
    if not tables or len({len(layout.item) for layout in layouts}) > 1:
        return None
    first = layouts[0]
    names = [
        first.table.selector(position)
        for position in range(min(len(first.table.header), 50))
        if position not in first.item
        and _could_name_items(profile(tables[0], position), position in first.used_columns())
    ]
    names = [name for name in names if all(len(table.matches(name)) == 1 for table in tables)]
    if not names:
        return None
    parts = [_keys(layout, table) for layout, table in zip(layouts, tables, strict=True)]
    rater, *ids = (Column.stacked(own).codes for own in zip(*parts, strict=True))
    item = row_keys(ids)
    for name in names:
        column = Column.of(cell for table in tables for cell in table[name].cells()).mapped(fold)
        if _contradicts(column, item, rater):
            return name
    return None


def is_by_position(layout: Layout) -> bool:
    """Test whether the items are the rows' places, or numbers that only count them."""
    return all(_counts_rows(profile(layout.table, position)) for position in layout.item)


def _counts_rows(ids: Profile) -> bool:
    return ids.is_counter and ids.scores[0] in (0, 1)


def _has_one_rater_a_row(layout: Layout) -> bool:
    raters = {slot.rater for slot in layout.slots}
    return len(raters) == 1 and not any(slot.item for slot in layout.slots)


def _could_name_items(found: Profile, is_rated: bool) -> bool:
    """Ranks and the order of presentation are unique too, and differ by right."""
    if is_rated and (not found.is_unique or found.is_numeric):
        return False
    if len(found.column.counts) < 5 or found.unfit == "dates or times":
        return False
    is_order = found.is_numeric and np.nanmax(found.scores) <= len(found.column.counts)
    return not is_order or vocabulary.names_what_is_rated(found.name)


def _keys(layout: Layout, table: Table) -> list[Column]:
    """Return each row's rater, and the parts of its item."""
    rater = Column.constant(str(table.origin), len(table))
    ids = [Column.of(table.columns[position].cells()) for position in layout.item]
    ids = ids or [Column.of(map(str, (table.rows - table.first_row).tolist()))]
    return [rater if layout.rater is None else table.columns[layout.rater], *ids]


def _contradicts(column: Column, item: np.ndarray, rater: np.ndarray) -> bool:
    own = row_keys([rater, column.codes])
    once = column.filled & (np.bincount(own)[own] == 1)
    if once.mean() < 0.8 or is_fixed_by(item, column):
        return False
    value, item = column.codes[once], item[once]
    linked = np.bincount(value)[value] > 1
    pair = row_keys([value, item])
    astray = linked & (np.bincount(pair)[pair] < np.bincount(value)[value])
    contested = np.bincount(item)[item] > np.bincount(pair)[pair]
    return bool(
        linked.sum() >= 0.7 * (np.bincount(item)[item] > 1).sum() and (astray & contested).sum() > 2
    )
