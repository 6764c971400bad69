"""Which columns, files or sheets are variables."""

from collections import defaultdict

import numpy as np

from irrflow.model.errors import Choice, InputError, listed, quoted
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.code_columns import check_slots
from irrflow.readers.roles.columns import (
    common,
    free_columns,
    profile,
    question,
    stacked,
    table_of_each_row,
    why_not_ratings,
)
from irrflow.readers.roles.evidence import is_fixed_by
from irrflow.readers.roles.layout import has_column_layout, item_selectors, lay_out
from irrflow.readers.roles.profile import Profile
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import row_keys

MOST_CODES = 12


def with_variable_from(tables: list[Table], options: ReadOptions) -> ReadOptions:
    """Variables that are named after sheets or files, and after no column, are those."""
    wanted = set(map(fold, options.variables))
    if len(tables) < 2 or not wanted or _named_elsewhere(options) or options.rater_from:
        return options
    if any(name in table for name in options.variables for table in tables):
        return options
    if wanted <= {fold(table.origin.sheet or "") for table in tables}:
        return options.updated(variable_from="sheet")
    if wanted <= {fold(table.origin.path.stem) for table in tables}:
        return options.updated(variable_from="file")
    return options


def with_variable_column(tables: list[Table], options: ReadOptions) -> ReadOptions:
    """Recognise a column such as ``variable`` that names what each row rates."""
    table = tables[0]
    elsewhere = _named_elsewhere(options) or options.header_pattern
    if elsewhere or any(name in table for name in options.variables):
        return options
    named = [
        position
        for position, found in free_columns(table, options).items()
        if vocabulary.names_the_variable(found.name)
        and not found.is_numeric
        and found.column.filled.mean() > 0.5
        and 0 < 2 * len(found.column.counts) <= len(table)
    ]
    return options.updated(variable_column=next(iter(common(tables, named)), None))


def with_variables(tables: list[Table], options: ReadOptions) -> ReadOptions:
    if "{variable}" in (options.header_pattern or "") and not options.variables:
        return _declared(options, _in_headers(tables, options))
    one_column = _named_elsewhere(options)
    if has_column_layout(options) or options.value:
        return options
    if len(options.variables) < 2 and (value := _lone_column(tables, options)):
        return options.updated(value=value)
    if options.variables and not one_column:
        return options
    names = _rating_columns(tables, options)
    if one_column and len(names) > 1:
        names = [name for name in names if _varies_within_items(tables, name, options)] or names
    if not names or (one_column and len(names) > 1):
        raise _which_column(tables[0], names, "value" if one_column else "variables")
    if one_column:
        return options.updated(value=names[0])
    compared = [name for name in names if sum(_is_filled(one, name) for one in tables) > 1]
    for table in tables:
        check_slots(table, compared or names)
    return _declared(options, names)


def _named_elsewhere(options: ReadOptions) -> bool:
    in_name = "{variable}" in (options.name_pattern or "")
    return bool(options.variable_column or options.variable_from or in_name)


def _declared(options: ReadOptions, names: list[str]) -> ReadOptions:
    return options.updated(variables={name: VariableOptions() for name in names})


def _which_column(table: Table, names: list[str], key: str) -> InputError:
    cause = f"The ratings could be in any of {listed(list(map(quoted, names)))}."
    return question(
        table,
        cause if names else "No column looks like ratings.",
        (Choice(name, {key: name}) for name in names),
        f"Name their column with {option(key)}.",
    )


def _in_headers(tables: list[Table], options: ReadOptions) -> list[str]:
    columns: dict[str, list[Profile]] = defaultdict(list)
    for slot in lay_out(tables[0], options).slots:
        columns[slot.variable or ""].append(profile(tables[0], slot.column))
    shared = {name: own for name, own in columns.items() if len(own) > 1}
    in_headers = len(tables) == 1 and not (options.rater or options.reference or options.models)
    columns = shared if in_headers and shared else columns
    return [name for name, own in columns.items() if _are_ratings(name, own)]


def _are_ratings(variable: str, columns: list[Profile]) -> bool:
    reasons = [found.unfit for found in columns]
    is_verdict = vocabulary.is_derived(variable) and not vocabulary.is_aggregate(variable)
    is_remark = vocabulary.is_remark(variable) or "free text" in reasons
    return None in reasons and not (is_remark or is_verdict or vocabulary.names_the_rater(variable))


def _lone_column(tables: list[Table], options: ReadOptions) -> str | None:
    """Find the one column beside the id that is unnamed, or headed by each coder's own name."""
    free = [free_columns(table, options) for table in tables]
    if len(tables) < 2 or any(len(own) != 1 or own.keys() != free[0].keys() for own in free):
        return None
    (position,) = free[0]
    unnamed = not any(table.header[position] for table in tables)
    personal = options.rater_from and all(_names_its_coder(table, position) for table in tables)
    differ = len({fold(table.header[position]) for table in tables}) > 1
    selector = f"#{position + 1}"
    if unnamed or (personal and differ):
        return selector
    names = [table.header[position] for table in tables]
    if options.rater_from and not options.variables and len(set(map(fold, names))) == len(names):
        raise question(
            tables[0],
            f"Each {options.rater_from} has one column of ratings, under a different heading: "
            f"{listed(list(map(quoted, names)))}. These could name coders, or different variables.",
            (Choice("they are coders of one variable", {"value": selector}),),
            f"If they are variables, add the other coders' files. If not, say {option('value', typed(selector))}.",
        )
    return None


def _names_its_coder(table: Table, position: int) -> bool:
    name, origin = table.header[position], table.origin
    own = vocabulary.words(origin.sheet or "") + vocabulary.words(origin.path.stem)
    return vocabulary.is_one_rater(name) or set(vocabulary.words(name)) <= set(own)


def _rating_columns(tables: list[Table], options: ReadOptions) -> list[str]:
    """A column that two coders have is kept, so that its absence in a third is reported."""
    names: dict[str, str] = {}
    for table in tables:
        for position, found in free_columns(table, options).items():
            is_key = vocabulary.is_bookkeeping(found.name) or vocabulary.names_the_rater(found.name)
            if (found.name or not table.has_header) and not is_key and not found.unfit:
                names.setdefault(fold(table.selector(position)), table.selector(position))
    holders = {name: [table for table in tables if _has(table, name)] for name in names.values()}
    shared = [name for name, having in holders.items() if len(having) >= min(2, len(tables))]
    rated = [name for name in shared if _is_rated(holders[name], name, options)]
    return rated or [
        name
        for name in shared or holders
        if not why_not_ratings(Profile(name, holders[name][0][name]))
    ]


def _has(table: Table, name: str) -> bool:
    """A name that several columns have selects none; such columns are selected by position."""
    return len(table.matches(name)) == 1


def _is_filled(table: Table, name: str) -> bool:
    return _has(table, name) and bool(table[name].counts)


def _is_rated(tables: list[Table], name: str, options: ReadOptions) -> bool:
    """Tell a variable from a fact about the item, on which raters never differ, or about the rater."""
    found = Profile(name, stacked(tables, name))
    if found.unfit or found.is_counter or _describes_the_rater(tables, found, options):
        return False
    has_few_codes = len(found.column.counts) <= MOST_CODES
    differs = _varies_within_items(tables, name, options)
    if why_not_ratings(found):  # only its name speaks against it, as with total or topic_id
        return bool(differs) and (
            vocabulary.is_aggregate(name) or (has_few_codes and not found.is_unique)
        )
    if differs is not False:
        return True
    # Labels that head blocks of rows are sparse too, but each comes once.
    heads_blocks = all(_heads_blocks(table[name]) for table in tables)
    return has_few_codes and not (heads_blocks or vocabulary.describes_the_item(name))


def _heads_blocks(column: Column) -> bool:
    return bool(
        column.filled[0]
        and len(column.counts) > 1
        and len(column.codes) >= max(2 * column.filled.sum(), 6)
    )


def _describes_the_rater(tables: list[Table], found: Profile, options: ReadOptions) -> bool:
    raters = stacked(tables, options.rater).codes if options.rater else table_of_each_row(tables)
    has_many_rows = found.column.filled.sum() >= 5 * len(np.unique(raters))
    return has_many_rows and len(found.labels) > 1 and is_fixed_by(raters, found.column)


def _varies_within_items(tables: list[Table], name: str, options: ReadOptions) -> bool | None:
    """Return None where there is nothing to tell the items by."""
    ids = item_selectors(tables[0], options)
    if not all(key in table for table in tables for key in ids):
        return None
    parts = [stacked(tables, key).codes for key in ids]
    if not ids and (options.name_pattern or options.rater or len(tables) < 2):
        return None
    items = row_keys(parts or [np.concatenate([one.rows - one.first_row for one in tables])])
    return not is_fixed_by(items, stacked(tables, name)) if np.bincount(items).max() > 1 else None
