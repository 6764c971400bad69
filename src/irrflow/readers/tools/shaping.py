"""Steps on tables that the tools' readers share, such as telling ratings from remarks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from irrflow.model.ratings import Bools
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.evidence import n_distinct
from irrflow.readers.roles.layout import unit
from irrflow.readers.roles.profile import Profile
from irrflow.readers.roles.sources import Source
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

Preset = dict[str, Any]
PAIRS_SAMPLED = 5000
FEW_LABELS = 7
MOMENT = re.compile(r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\b.{0,8}?\d{1,2}[:.]\d\d")


def bare(name: str) -> str:
    """Return one spelling for ``Response ID``, ``ResponseId`` and ``response_id``."""
    return re.sub(r"[\W_]", "", name.casefold())


def as_table(source: Source) -> Table:
    return source if isinstance(source, Table) else source.table()


def field_names(source: Source) -> list[str]:
    return source.header if isinstance(source, Table) else source.fields


def sampled(column: Column) -> list[str]:
    """Return pairs of neighbouring cells from all over a column, however its rows are sorted."""
    rows = np.arange(len(column.codes))
    step = len(rows) // PAIRS_SAMPLED + 1
    return column.take(np.union1d(rows[::step], rows[1::step])).cells()


def find(table: Table, *names: str) -> int | None:
    """Return the position of the first of these columns that the table has."""
    header = list(map(bare, table.header))
    return next((header.index(bare(name)) for name in names if bare(name) in header), None)


def holds(table: Table, name: str, values: Iterable[str]) -> Bools:
    """Mark the rows with one of these values, and none if there is no such column."""
    position, wanted = find(table, name), set(values)
    if position is None:
        return np.zeros(len(table), bool)
    return table.columns[position].test(lambda text: fold(text) in wanted)


def distinct_rows(table: Table, *positions: int) -> int:
    return n_distinct(*(table.columns[position] for position in positions))


def with_columns(table: Table, columns: Mapping[int, Column]) -> Table:
    return replace(table, columns=[columns.get(i, old) for i, old in enumerate(table.columns)])


def unanswered(
    table: Table,
    positions: Iterable[int],
    is_no_answer: Callable[[str], object],
    options: ReadOptions,
) -> Table:
    """Empty the cells that hold the tool's own code for no answer, unless it is a category."""
    columns = {}
    for position in positions:
        column = table.columns[position]
        if marks := set(filter(is_no_answer, column.counts)):
            marks -= set(options.coding(table.header[position]).categories)
            kept = {text: "" if text.strip() in marks else text for text in column.texts}
            emptied = column.mapped(kept.__getitem__)
            columns[position] = replace(column, codes=emptied.codes, texts=emptied.texts)
    return with_columns(table, columns)


def appended(table: Table, columns: Mapping[str, Column]) -> Table:
    return replace(
        table, header=[*table.header, *columns], columns=[*table.columns, *columns.values()]
    )


def aligned(tables: Sequence[Table], names: Iterable[str]) -> list[Table]:
    """Add the columns that an export leaves out when no one in it gave that answer."""
    wanted = list(dict.fromkeys(names))
    return [
        appended(
            table,
            {name: Column.constant("", len(table)) for name in wanted if name not in table.header},
        )
        for table in tables
    ]


def pooled(tables: Sequence[Table], name: str) -> Column:
    columns = [table.columns[table.header.index(name)] for table in tables]
    return columns[0] if len(columns) == 1 else Column.stacked(columns)


def as_one(tables: Sequence[Table]) -> Table:
    """Stack the tables that have the first one's header, to judge columns on all their rows."""
    alike = [table for table in tables if table.header == tables[0].header]
    if len(alike) == 1:
        return tables[0]
    columns = [Column.stacked(own) for own in zip(*(t.columns for t in alike), strict=True)]
    return replace(tables[0], columns=columns, rows=np.concatenate([t.rows for t in alike]))


def asked_variables(options: ReadOptions) -> list[str]:
    named = [own.column or name for name, own in options.variables.items()]
    return [*named, options.value] if options.value else named


def asked_columns(options: ReadOptions) -> list[str]:
    """Return the columns to which the user gave a role other than ratings."""
    single = (
        options.rater,
        options.variable_column,
        options.cluster,
        options.group_by,
        options.occasion,
    )
    filters = [name for coding in options.codings for name in (*coding.where, *coding.exclude)]
    return [*options.item, *filter(None, single), *filters]


def with_synonyms(table: Table, synonyms: Mapping[str, int], options: ReadOptions) -> Table:
    """Let the user call a column by another name that the tool has for it."""
    known = {fold(name): position for name, position in synonyms.items()}
    asked = (*asked_columns(options), *asked_variables(options))
    return appended(
        table,
        {
            name: table.columns[known[fold(name)]]
            for name in asked
            if fold(name) in known and name not in table
        },
    )


def files_as_raters(tables: Sequence[Table]) -> Preset:
    return {"rater_from": unit(tables)}


def with_preset(tables: Sequence[Table], preset: Preset) -> list[Table]:
    stated = {key: value for key, value in preset.items() if value}
    return [replace(table, preset=stated) for table in tables]


def is_rating(name: str, column: Column) -> bool:
    if vocabulary.is_remark(name) or any(text[0] in "{[" for text in column.counts):
        return False
    # A few raters' long-worded choices look like free text, except that they repeat.
    repeats = len(column.counts) <= min(FEW_LABELS, 0.75 * column.counts.total())
    reason = Profile(name, column).unfit
    return reason is None or (reason == "free text" and repeats)


def rating_columns(
    tables: Sequence[Table], positions: Iterable[int], options: ReadOptions
) -> list[int]:
    """``positions`` are those of the first table."""
    table = as_one(tables)
    used = {position for name in asked_columns(options) for position in table.matches(name)}
    return [
        position
        for position in positions
        if position not in used
        and table.header[position]
        and is_rating(table.header[position], table.columns[position])
    ]


def as_variables(tables: Sequence[Table], positions: Iterable[int], options: ReadOptions) -> Preset:
    """Make variables of those answers that are ratings.

    It is an error if there are none, or the search for ratings would go on among the tool's own columns.
    """
    table = tables[0]
    variables: Preset = {}
    for position in rating_columns(tables, positions, options):
        name, selector = table.name(position), table.selector(position)
        if selector == name:
            variables[name] = {}
        else:
            variables[f"{name} (column {position + 1})"] = {"column": selector}
    if not variables and not chose_ratings(options):
        raise table.origin.error(
            "No question in this export has choices or scores that vary.",
            f"Name the ratings' column with {option('variables')}. Drawings and spans are not read.",
        )
    return variables


def chose_ratings(options: ReadOptions) -> bool:
    across = options.item_columns or options.rater_columns or options.header_pattern
    return bool(asked_variables(options) or across)
