"""Reading a study's files, from bytes to Ratings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, Problems, quoted
from irrflow.model.ratings import Ratings
from irrflow.model.results import Note, SourceAccount
from irrflow.readers import (
    accounts,
    code_columns,
    containers,
    detect,
    identity,
    segments,
    tools,
    units,
)
from irrflow.readers.assemble import Assembled, NothingToCompare, assemble
from irrflow.readers.detect.sheets import rating_tables
from irrflow.readers.filters import check_conditions, filtered
from irrflow.readers.gather import Gathered, gather
from irrflow.readers.layout import Layout, lay_out
from irrflow.readers.options import Reading, option
from irrflow.readers.sets import assemble_sets
from irrflow.readers.sides import Side, merged, united
from irrflow.readers.table import Table


@dataclass(frozen=True, eq=False)
class Intake:
    """``readings`` holds one Ratings for each variable, or one per level where that is open.

    ``options`` are the user's, completed by what was detected.
    """

    readings: dict[str, list[Ratings]]
    unsettled: list[str]
    sources: list[SourceAccount]
    options: Reading

    def settled(self) -> list[Ratings]:
        """Return the variables, provided that the level of each is known."""
        Problems(map(self._level_question, self.unsettled)).raise_any()
        return [readings[0] for readings in self.readings.values()]

    def _level_question(self, name: str) -> Problem:
        meanings = {
            "nominal": "codes without order (nominal)",
            "ordinal": "ranks or steps of a scale (ordinal)",
            "interval": "counts or measurements (interval)",
        }
        return Problem(
            f"{quoted(name)} holds whole numbers, which may be codes, ranks or counts.",
            f"State its level, nominal, ordinal or interval: {option('level', repr(name + '=ordinal'))}.",
            choices=tuple(
                Choice(meanings[one.level], "level", one.level, name) for one in self.readings[name]
            ),
        )


def load_tables(files: Mapping[str, Path], options: Reading) -> list[Table]:
    """``files`` maps the names that messages use to paths."""
    problems = Problems()
    sources: list[containers.Source] = []
    for file, path in files.items():
        with problems.collecting():
            sources += containers.load(path, file, options)
    problems.raise_any()
    return tools.as_tables(sources, options)


def read(
    files: Mapping[str, Path], options: Reading, *more: Side, rater: str | None = None
) -> Intake:
    """``more`` are files in other layouts, whose values are read by the same codebook."""
    sides = [Side(files, options, rater), *more] if files or not more else list(more)
    if segments.holds_segments(files, options):
        return _cut_into_units(sides, options)
    unread: list[Table] = []
    layouts: list[Layout] = []
    problems, parts, completed = Problems(), [], options
    for side in sides:
        loaded = list(side.tables) or load_tables(side.files, side.options)
        own, detected = _laid_out(loaded, side.options)
        unread += [
            table for table in loaded if table.origin not in [one.table.origin for one in own]
        ]
        layouts += own
        completed = detected if side.options is options else completed
        problems += (problem for layout in own for problem in layout.problems)
        try:
            parts.append(gather(own, detected, problems))
        except InputError as error:
            raise InputError(*problems, *error.problems) from None
    gathered = merged(sides, parts) if more else parts[0]
    found = _interpreted(gathered, completed, problems, chosen=bool(options.variables))

    counted = [one.counted for one in found]
    sources = accounts.account_for(layouts, gathered.tables, gathered.variables, counted)
    sources += map(accounts.unread, unread)
    readings = {
        one.counted.name: [_with_context(ratings, gathered) for ratings in one.readings]
        for one in found
    }
    unsettled = [one.counted.name for one in found if not one.level_is_known]
    return Intake(readings, unsettled, sources, completed)


def _cut_into_units(sides: list[Side], options: Reading) -> Intake:
    if options.group_by:
        cause = "Events and text spans cannot be split by a column, such as a site or a date."
        raise InputError(Problem(cause, f"Remove {option('group_by')} and drift.by."))
    found = united(sides, [segments.read_segments(side.files, side.options) for side in sides])
    readings = {ratings.name: [ratings] for ratings in units.unitise(found, options)}
    return Intake(readings, [], found.accounts, options)


def variable_names(files: Mapping[str, Path], options: Reading) -> list[str]:
    """Return the variables that have ratings to compare, without checking their values."""
    if segments.holds_segments(files, options):
        return segments.read_segments(files, options).variables
    layouts, completed = _laid_out(load_tables(files, options), options)
    variables = gather(layouts, completed, Problems()).variables
    shared = [one for one in variables if np.bincount(one.item, minlength=1).max() > 1]
    return [entries.name for entries in shared or variables]


def _laid_out(everything: list[Table], options: Reading) -> tuple[list[Layout], Reading]:
    tables = rating_tables(everything, options)
    options = code_columns.with_code_columns(tables[0], options)
    tables = [code_columns.joined(table, options) for table in tables]
    options = _with_preset(tables[0], options)
    check_conditions(tables, options)
    options = detect.complete([filtered(table, options) for table in tables], options)
    problems, layouts = Problems(), []
    for table in tables:
        with problems.collecting():
            layouts.append(lay_out(table, options))
    if problems:
        raise InputError(*problems, *(one for layout in layouts for one in layout.problems))
    return layouts, options


def _with_preset(table: Table, options: Reading) -> Reading:
    """A tool's preset yields wherever the user has answered the same question in any way."""
    rivals = {
        "rater": ("rater_from", "rater_columns", "header_pattern"),
        "rater_from": ("rater", "rater_columns", "header_pattern"),
        "item": ("item_columns",),
        "item_columns": ("item", "rater_columns", "header_pattern"),
        "variables": ("item_columns", "rater_columns", "header_pattern", "value"),
    }
    unanswered = {
        key: value
        for key, value in table.preset.items()
        if not any(getattr(options, name) for name in (key, *rivals.get(key, ())))
    }
    preset = Reading.model_validate(unanswered) if unanswered else options
    return options.updated(**{key: getattr(preset, key) for key in unanswered})


def _interpreted(
    gathered: Gathered, options: Reading, problems: Problems, *, chosen: bool
) -> list[Assembled]:
    """A variable with nothing to compare is passed over, unless the user chose it."""
    lacks_cells = bool(problems)
    found, empty = [], Problems()
    if not options.as_typed:
        alike = identity.alike_items(gathered.items)
        for entries in gathered.variables:
            problems += identity.split_raters(entries) + identity.split_items(entries, alike)
    for entries in gathered.variables:
        try:
            is_multi = options.coding(entries.name).level == "multi"
            found.append((assemble_sets if is_multi else assemble)(entries, options))
        except InputError as error:
            (empty if isinstance(error, NothingToCompare) else problems).extend(error.problems)
    if (chosen and not lacks_cells) or not (found or problems):
        problems += empty
    if not (found or problems):
        problems.append(Problem("No ratings were found.", f"Check {option('variables')}."))
    problems.raise_any()
    return found


def _with_context(ratings: Ratings, gathered: Gathered) -> Ratings:
    notes = ratings.notes
    if gathered.respelled_raters:
        notes += (Note("raters' names unified", gathered.respelled_raters),)
    return replace(ratings, cluster=gathered.cluster, groups=gathered.groups, notes=notes)
