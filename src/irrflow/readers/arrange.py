"""From one set of tables to its cells by variable, item and rater."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from irrflow.model.errors import InputError, Problems, closest, quoted
from irrflow.model.estimate import Finding, Note
from irrflow.model.ratings import Ratings
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Table
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.gather import Gathered, gather
from irrflow.readers.ratings.unmatched import check_rows_left
from irrflow.readers.roles import code_columns, detect, reshape
from irrflow.readers.roles.columns import candidates
from irrflow.readers.roles.filters import check_conditions, filtered
from irrflow.readers.roles.items import TOLERABLE_REPEATS
from irrflow.readers.roles.layout import Layout, lay_out
from irrflow.readers.roles.pairing import contradicting_column, is_by_position
from irrflow.readers.roles.raters import are_stated
from irrflow.readers.roles.sheets import holds_data, is_left_out, rating_tables, which_sheets
from irrflow.settings.options import option
from irrflow.settings.reading import AND, ReadOptions

MOST_SHEETS_TRIED = 8


@dataclass(frozen=True, eq=False)
class Arranged:
    """``options`` are the user's, completed by what was detected.

    ``problems`` did not keep the other cells from being gathered. ``findings`` say where the data
    contradict the user, and ``lacking`` counts, for a variable, the tables without it. ``unvaried``
    are the detected variables on which no raters differ.
    """

    gathered: Gathered
    options: ReadOptions
    problems: Problems
    lacking: Counter[str]
    findings: tuple[Finding, ...] = ()
    unvaried: Sequence[str] = ()

    def marked(self, ratings: Ratings) -> Ratings:
        """Add to a variable what there is to say about how it was read."""
        findings = [one for one in self.findings if set(one.raters) <= set(ratings.raters)]
        if ratings.name in self.unvaried:
            message = (
                f"The raters never differ on {quoted(ratings.name)}, so it may be a fact about the "
                f"items and no rating. If so, leave it out with {option('ignore')}."
            )
            findings.append(Finding("reading", "suggestive", message))
        lacking = self.lacking[ratings.name]
        notes = [Note("files without this variable", lacking)] if lacking else []
        return replace(
            ratings, notes=(*ratings.notes, *notes), findings=(*ratings.findings, *findings)
        )

    @property
    def is_workable(self) -> bool:
        """Whether some item is rated twice, and raters seldom repeat themselves."""
        return bool(self.compared) and self.repeats <= TOLERABLE_REPEATS

    @cached_property
    def repeats(self) -> float:
        """The share of ratings that repeat a rater's reading, unless the user has provided for that."""
        single = [one for one in self.compared if self.options.coding(one.name).level != "multi"]
        if self.options.duplicates or not single:
            return 0.0
        distinct = sum(len(np.unique(one.readings())) for one in single)
        return 1 - distinct / sum(len(one.item) for one in single)

    @cached_property
    def compared(self) -> list[Entries]:
        return rated_twice(self.gathered.variables)


def rated_twice(variables: Sequence[Entries]) -> list[Entries]:
    return [one for one in variables if np.bincount(one.item, minlength=1).max() > 1]


def arranged(tables: list[Table], options: ReadOptions) -> Arranged:
    """Where a workbook's sheets differ, what goes wrong with them is first a question of which to read."""
    sheets = [
        one
        for one in tables
        if one.origin.sheet and holds_data(one) and not is_left_out(one, options)
    ]
    headers = {tuple(map(fold, filter(None, one.header))) for one in sheets}
    is_mixed = len(headers) > 1 and len({one.origin.file for one in sheets}) < len(sheets)
    if not is_mixed or options.sheets or are_stated(options) or options.variable_from:
        return _arranged(tables, options)
    cause = "The sheets have different columns."
    try:
        found = _arranged(tables, options)
    except InputError as error:
        if any(one.origin.is_hidden and one.origin.title in str(error) for one in sheets):
            raise
        asked, first = which_sheets(sheets, cause), error.problems[0]
        if first.choices and len(rating_tables(tables, options)) == len(sheets):
            # The sheets are much alike, so the question may well be about all of them.
            choices = (*first.choices, *asked.problems[0].choices)
            raise InputError(replace(first, choices=choices)) from None
        raise asked from None
    if not found.is_workable or (
        len(found.gathered.layouts) > 1 and (found.problems or found.repeats)
    ):
        raise which_sheets(sheets, cause)
    if not options.variables:
        _check_other_sheets(sheets, found.gathered.layouts, options)
    return found


def _arranged(tables: list[Table], options: ReadOptions) -> Arranged:
    layouts, completed = laid_out(tables, options)
    is_paired_blindly = len(layouts) > 1 and not options.item and all(map(is_by_position, layouts))
    if is_paired_blindly and (name := contradicting_column(layouts)):
        layouts, completed = laid_out(tables, options.updated(item=[name]))
    problems, lacking = _lacking(layouts, completed)
    try:
        return Arranged(gather(layouts, completed, problems), completed, problems, lacking)
    except InputError as error:
        raise InputError(*problems, *error.problems) from None


def laid_out(everything: list[Table], options: ReadOptions) -> tuple[list[Layout], ReadOptions]:
    tables = rating_tables(everything, options)
    options = code_columns.with_code_columns(tables[0], options)
    tables = [code_columns.joined(table, options) for table in tables]
    if not are_stated(options):
        options = reshape.with_rearrangement(tables[0], options)
    if options.name_columns and not options.rater:
        options = options.updated(rater=reshape.NAMED_RATER)
    tables = [reshape.rearranged(table, options) for table in tables]
    for table in tables if options.name_columns else ():
        table.positions([] if reshape.NAMED_RATER in table else options.name_columns)
    tables = reshape.with_raters_named_alike(reshape.with_ids_named_alike(tables, options), options)
    options = _with_preset(tables[0], options)
    check_conditions(tables, options)
    check_rows_left(tables, options)
    parts = (options.rater or "").split(AND)
    for name in filter(None, (options.occasion, *(parts if len(parts) > 1 else ()))):
        if not any(name in table for table in tables):
            tables[0].position(name)  # some tables may lack these, but not all
    options = detect.complete([filtered(table, options) for table in tables], options)
    problems, layouts = Problems(), []
    for table in tables:
        with problems.collecting():
            layouts.append(lay_out(table, options))
    if problems:
        raise InputError(*problems, *(one for layout in layouts for one in layout.problems))
    return layouts, options


def _with_preset(table: Table, options: ReadOptions) -> ReadOptions:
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
    preset = ReadOptions.model_validate(unanswered) if unanswered else options
    return options.updated(**{key: getattr(preset, key) for key in unanswered})


def _check_other_sheets(sheets: list[Table], layouts: list[Layout], options: ReadOptions) -> None:
    """A sheet that is passed over must not be one that could be read in its own right."""
    read = [layout.table.origin for layout in layouts]
    others = [one for one in sheets if one.origin not in read and not one.origin.is_hidden]
    for sheet in others[:MOST_SHEETS_TRIED]:
        try:
            laid_out([sheet], options)
        except InputError:
            continue
        cause = f"Sheet {quoted(sheet.origin.title)} could hold ratings too, under other columns."
        raise which_sheets(sheets, cause)


def _lacking(layouts: list[Layout], options: ReadOptions) -> tuple[Problems, Counter[str]]:
    """A variable may be added during a study. A table with a column to spare may have misspelt it."""
    read = {slot.variable for layout in layouts for slot in layout.slots}
    problems, lacking = Problems(), Counter[str]()
    for layout in (one for one in layouts if one.problems):
        table, own = layout.table, {slot.variable for slot in layout.slots}
        absent = [name for name in options.variables if name not in own]
        spare = [
            found.name
            for position, found in candidates(table, options).items()
            if position not in layout.used_columns()
            and not any(found.name in one.table for one in layouts if not one.problems)
        ]
        is_known = read.issuperset(absent) or (options.may_wait and own and not spare)
        if absent and is_known and not any(closest(name, spare) for name in absent):
            lacking.update(absent)
        else:
            problems += layout.problems
    return problems, lacking
