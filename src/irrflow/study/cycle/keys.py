"""A master key's file, as one more side of the ratings."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from irrflow.model.cycle import KEY
from irrflow.model.errors import InputError, Problem
from irrflow.readers import vocabulary
from irrflow.readers.detect.columns import candidates
from irrflow.readers.detect.sheets import rating_tables
from irrflow.readers.options import Reading, VariableReading
from irrflow.readers.read import load_tables
from irrflow.readers.segments import holds_segments, read_segments
from irrflow.readers.sides import Side
from irrflow.readers.table import Table


class KeyFile:
    """A key or a list of items, loaded at most once however often it is looked at."""

    def __init__(self, files: dict[str, Path], options: Reading) -> None:
        self.files, self._options = files, Reading(encoding=options.encoding, item=options.item)

    @cached_property
    def tables(self) -> list[Table]:
        return load_tables(self.files, self._options)

    @property
    def first(self) -> Table:
        return rating_tables(self.tables, self._options)[0]


def reusable(tables: Sequence[Table]) -> Sequence[Table]:
    """A tool's export is shaped by the options, so it must be loaded again once those are known."""
    return () if any(table.tool for table in tables) else tables


def key_side(key: KeyFile, options: Reading) -> Side:
    """A key has a row for each item and a column for each variable, or for some of them."""
    files = key.files
    if len(files) > 1:
        raise InputError(Problem("The key must be one file.", "Name it without a * or a folder."))
    if holds_segments(files, options):
        return Side(files, options, KEY)
    table = key.first
    known = {
        name: VariableReading(column=own.column, code_columns=own.code_columns)
        for name, own in options.variables.items()
        if (own.column or name) in table or own.code_columns
    }
    own = Reading(
        item=options.item if all(name in table for name in options.item) else [],
        rater_from="file",
        raters=[table.origin.path.stem],
        encoding=options.encoding,
        loose_ids=options.loose_ids,
        blank=options.blank,
        level=options.level,
    )
    names = known or dict.fromkeys(rating_columns(table, own), VariableReading())
    return Side(files, own.updated(variables=names), KEY, tables=reusable(key.tables))


def key_variables(key: KeyFile, options: Reading) -> list[str]:
    if holds_segments(key.files, options):
        return read_segments(key.files, options).variables
    return list(key_side(key, options).options.variables)


def rating_columns(table: Table, options: Reading) -> Sequence[str]:
    found = [
        position
        for position in candidates(table, options)
        if not vocabulary.names_the_rater(table.header[position])
    ]
    rated = [
        position for position in found if not vocabulary.describes_the_item(table.header[position])
    ]
    derived = [
        position for position, name in enumerate(table.header) if vocabulary.is_derived(name)
    ]
    return [table.selector(position) for position in rated or found or derived]
