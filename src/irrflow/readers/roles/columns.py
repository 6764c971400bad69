"""A table's columns by the roles still open to them, and how options and questions name them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.model.ratings import Ints
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.profile import Profile
from irrflow.readers.roles.rater_names import has_role
from irrflow.settings.reading import AND, ReadOptions

CHOOSE = "Say which is right:"
MOST_COMPARED = 12
MOST_LISTED = 8
LONGEST_NAME = 60


def profile(table: Table, position: int) -> Profile:
    column = table.columns[position]
    return Profile(table.header[position], column, table.gaps(column))


def profile_of(table: Table, name: str, rows: Ints | slice = slice(None)) -> Profile:
    return Profile(name, table[name].take(rows), table.gaps(table[name]))


def taken(table: Table, options: ReadOptions) -> set[int]:
    """Return the columns that already have a role."""
    keys = (
        *options.item,
        options.rater,
        *(options.rater or "").split(AND),
        options.variable_column,
        options.cluster,
        options.group_by,
        options.period,
        options.occasion,
        *options.count_columns,
        *options.where,
        *options.exclude,
        *options.ignore,
    )
    named = {position for name in keys if name for position in table.matches(name)}
    return named | set(role_columns(table, options))


def role_columns(table: Table, options: ReadOptions) -> list[int]:
    """Return the columns that the user named as the reference or as models."""
    return [p for p, name in enumerate(table.header) if has_role(name, options)]


def why_not_ratings(found: Profile) -> str | None:
    is_short = len(vocabulary.words(found.name)) < 5
    if vocabulary.is_derived(found.name) and is_short and not found.unfit:
        return "derived from the ratings, by its name"
    is_answer = (
        vocabulary.words(found.name) == ("no",) and len(found.labels) < 12 and not found.is_unique
    )
    if vocabulary.names_the_item(found.name) and not is_answer:
        return "an id"
    return "an id" if found.is_counter and not vocabulary.is_one_rater(found.name) else found.unfit


def free_columns(table: Table, options: ReadOptions) -> dict[int, Profile]:
    used = taken(table, options)
    return {p: profile(table, p) for p in range(len(table.header)) if p not in used}


def candidates(table: Table, options: ReadOptions) -> dict[int, Profile]:
    """Return the columns that could hold one rater's ratings."""
    free = free_columns(table, options)
    plain = {position: found for position, found in free.items() if not why_not_ratings(found)}
    kept = set(map(fold, options.keep_raters))
    plain |= {p: one for p, one in free.items() if kept.intersection(vocabulary.words(one.name))}
    # A "student" or a "patient" whose cells are often another column's words is a rater too.
    worded = [one for one in plain.values() if not one.is_numeric][:MOST_COMPARED]
    plain |= {
        position: found
        for position, found in free.items()
        if vocabulary.may_rate(found.name) and not (found.unfit or found.is_unique)
        if any(found.same_scale(one) and found.matches(one) for one in worded)
    }
    # Beside the items' ids, a column that runs 1, 2, 3 may be the ranks by which the rows are sorted.
    rankings = [found for found in free.values() if found.is_unique and found.is_numeric]
    has_ids = options.item or any(
        vocabulary.names_the_item(one.name) or (one.is_unique and not one.is_numeric)
        for one in free.values()
    )
    plain |= {
        position: found
        for position, found in free.items()
        if has_ids and found.name and found.is_counter and not vocabulary.names_the_item(found.name)
        if any(one is not found and one.labels == found.labels for one in rankings[:MOST_COMPARED])
    }
    return dict(sorted(plain.items()))


def stated_variables(table: Table, options: ReadOptions) -> set[int]:
    return {p for name, own in options.variables.items() for p in table.matches(own.column or name)}


def key_columns(table: Table, options: ReadOptions) -> dict[int, Profile]:
    """Return the columns that could name items, raters or occasions that have several rows."""
    rated = stated_variables(table, options)
    keys = (
        (position, found)
        for position, found in free_columns(table, options).items()
        if position not in rated
        and 1 < len(found.column.counts) < len(table)
        and found.column.filled.mean() > 0.9
        and not found.has_fractions
    )
    return dict(islice(keys, MOST_COMPARED))


def common(tables: Sequence[Table], positions: Iterable[int]) -> list[str]:
    """Return selectors for those columns of the first table that all tables have."""
    selectors = (tables[0].selector(position) for position in positions)
    return [
        selector
        for selector in selectors
        if all(len(table.matches(selector)) == 1 for table in tables)
    ]


def compact(table: Table, positions: list[int]) -> list[str]:
    """Return selectors, with a long run of columns as a range and a long name as a position."""
    if len(positions) > MOST_LISTED and all(b == a + 1 for a, b in pairwise(positions)):
        by_name = f"{table.name(positions[0])}..{table.name(positions[-1])}"
        usable = len(by_name) < LONGEST_NAME and table.matches(by_name) == positions
        return [by_name if usable else f"#{positions[0] + 1}-{positions[-1] + 1}"]
    return [
        name if len(name := table.selector(position)) < LONGEST_NAME else f"#{position + 1}"
        for position in positions
    ]


def stacked(tables: Sequence[Table], selector: str) -> Column:
    """A table that lacks the column, as some may the occasion, counts as blank in it."""
    columns = [
        one[selector] if selector in one else Column.constant("", len(one)) for one in tables
    ]
    return stripped(columns[0] if len(columns) == 1 else Column.stacked(columns))


def stripped(column: Column) -> Column:
    """Give one code to texts that differ only in the space around them."""
    return column if column.trimmed.tolist() == column.texts else column.mapped(str.strip)


def table_of_each_row(tables: Sequence[Table]) -> Ints:
    return np.repeat(np.arange(len(tables)), list(map(len, tables)))


def without_columns(table: Table, positions: Collection[int]) -> Table:
    kept = [position for position in range(len(table.header)) if position not in positions]
    return replace(
        table, header=[table.header[p] for p in kept], columns=[table.columns[p] for p in kept]
    )


def named(table: Table, positions: Iterable[int], most: int = 4) -> str:
    return listed([quoted(table.name(position), 30) for position in positions], most)


def question(
    table: Table,
    cause: str,
    choices: Iterable[Choice],
    mend: str = CHOOSE,
    *,
    awaits_ratings: bool = False,
) -> InputError:
    problem = Problem(
        cause, mend, str(table.origin), choices=tuple(choices), awaits_ratings=awaits_ratings
    )
    return InputError(problem)
