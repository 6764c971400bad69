"""Row filters."""

import numpy as np

from irrflow.model.errors import listed, quoted
from irrflow.model.ratings import Bools
from irrflow.readers.formats.labels import fold, loose_key, wildcard
from irrflow.readers.formats.table import Table
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

Conditions = dict[str, list[str]]
FILTERED_OUT = "filtered out"


def filtered(table: Table, options: ReadOptions) -> Table:
    return table.without(
        ~passes(table, options.where, options.exclude, options=options), FILTERED_OUT
    )


def is_loose_id(column: str, options: ReadOptions) -> bool:
    return options.loose_ids and fold(column) in map(fold, options.item)


def passes(
    table: Table, where: Conditions, exclude: Conditions, *, options: ReadOptions | None = None
) -> Bools:
    """Where the ``options`` match ids loosely, a filter on an id holds for all its spellings."""

    def holds(name: str, values: list[str]) -> Bools:
        found = _holds(table, name, values)
        if options and is_loose_id(name, options):
            keys = {loose_key(value) for value in values if "*" not in value}
            found |= table[name].test(lambda text: loose_key(text) in keys)
        return found

    table.positions([*where, *exclude])
    keep = np.ones(len(table), bool)
    for name, values in where.items():
        keep &= holds(name, values)
    for name, values in exclude.items():
        keep &= ~holds(name, values)
    return keep


def check_conditions(tables: list[Table], options: ReadOptions) -> None:
    """A wanted value that no row has is a typing slip, and would silently drop rows."""
    for coding in options.codings:
        for name, values in coding.where.items():
            for value in values:
                having = [table for table in tables if name in table] or tables
                if not any(_holds(table, name, [value]).any() for table in having):
                    found = listed([quoted(text, 30) for text in having[0][name].counts])
                    cause = f"No row has {quoted(value)} in column {quoted(name)} (found: {found})."
                    raise tables[0].origin.error(cause, f"Correct {option('where')}.")


def _holds(table: Table, name: str, values: list[str]) -> Bools:
    column, tests = table[name], list(map(wildcard, values))
    labels = column.value_labels
    return column.test(
        lambda text: any(test(text) or test(labels.get(text, text)) for test in tests)
    )
