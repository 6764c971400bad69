"""A master key's file, as one more set of ratings."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from irrflow.cycle.codebook import column_of, variable_called
from irrflow.model.errors import InputError, Problem
from irrflow.readers.formats.table import Table
from irrflow.readers.ratings.conditions import split
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.read import load_tables
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import candidates
from irrflow.readers.roles.sheets import rating_tables
from irrflow.readers.tools.registry import holds_segments
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.config import Config
from irrflow.settings.reading import ReadOptions


class KeyFile:
    """A key or a list of items, loaded at most once however often it is looked at."""

    def __init__(self, files: dict[str, Path], options: ReadOptions) -> None:
        self.files, self._options = files, ReadOptions(encoding=options.encoding, item=options.item)

    @cached_property
    def tables(self) -> list[Table]:
        return load_tables(self.files, self._options)

    @property
    def first(self) -> Table:
        return rating_tables(self.tables, self._options)[0]

    def maker(self) -> str | None:
        """Return the one person in its column of coders, if it has such a column."""
        table = self.first
        columns = zip(table.header, table.columns, strict=True)
        names = next((own.counts for name, own in columns if vocabulary.names_the_rater(name)), ())
        name = next(iter(names)) if len(names) == 1 else ""
        is_a_role = vocabulary.names_a_standard(name) or vocabulary.is_verdict_on_raters(name)
        return name if name and not is_a_role else None


def reusable(tables: Sequence[Table]) -> Sequence[Table]:
    """A tool's export is shaped by the options, so it must be loaded again once those are known."""
    return () if any(table.tool for table in tables) else tables


def conditions(variable: str, config: Config) -> dict[str, list[str]]:
    """Return the answers to other variables on which this one is rated."""
    wanted = split(variable, config)[0]
    return {variable_called(gate, config) or gate: answers for gate, answers in wanted.items()}


def has_variable(table: Table, name: str, own: VariableOptions) -> bool:
    return bool(own.code_columns) or (own.column or name) in table


def as_in_key(
    table: Table, name: str, own: VariableOptions, config: Config | None
) -> VariableOptions | None:
    """A key may be the study's final data, or older than a variable's name."""
    if own.code_columns and all(column in table for column in own.code_columns):
        return VariableOptions(code_columns=own.code_columns)
    column = next((one for one in (own.column, name) if one and one in table), None)
    column = column or (column_of(name, config, table) if config else None)
    return VariableOptions(column=None if column == name else column) if column else None


def key_set(key: KeyFile, options: ReadOptions, config: Config | None = None) -> FileSet:
    """A key has a row for each item and a column for each variable, or for some of them."""
    files = key.files
    if len(files) > 1:
        raise InputError(Problem("The key must be one file.", "Name it without a * or a folder."))
    name = f"key in {next(iter(files.values())).name}"
    if holds_segments(files, options):
        return FileSet(files, options.updated(raters=[], keep_raters=["*"]), name, "key")
    table = key.first
    known = {
        name: found
        for name, own in options.variables.items()
        if (found := as_in_key(table, name, own, config))
    }
    own = ReadOptions(
        item=options.item if all(name in table for name in options.item) else [],
        rater_from="file",
        raters=[table.origin.path.stem],
        encoding=options.encoding,
        loose_ids=options.loose_ids,
        blank=options.blank,
        level=options.level,
    )
    names = known or dict.fromkeys(rating_columns(table, own), VariableOptions())
    return FileSet(files, own.updated(variables=names), name, "key", tables=reusable(key.tables))


def rating_columns(table: Table, options: ReadOptions) -> Sequence[str]:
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
