"""Reading a study's files, from bytes to Ratings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from irrflow.model.errors import Choice, InputError, Problem, Problems, listed, quoted
from irrflow.model.ratings import Ratings
from irrflow.model.results import SourceAccount
from irrflow.readers.arrange import Arranged, arranged, laid_out, rated_twice
from irrflow.readers.doubts import pairing_doubts, tested
from irrflow.readers.formats.table import Table
from irrflow.readers.previews import Loader, previewed
from irrflow.readers.ratings import accounts, item_columns
from irrflow.readers.ratings.design import design_of
from irrflow.readers.ratings.facets import codes_of
from irrflow.readers.ratings.file_sets import FileSet, merged, respelled
from irrflow.readers.ratings.gather import gather
from irrflow.readers.ratings.id_spellings import id_key
from irrflow.readers.ratings.item_columns import ItemColumns
from irrflow.readers.ratings.lists import Lists
from irrflow.readers.ratings.occasions import order_problem
from irrflow.readers.ratings.variables import interpret
from irrflow.readers.roles import sources
from irrflow.readers.roles.reshape import rearranged
from irrflow.readers.roles.sheets import rating_tables
from irrflow.readers.tools import registry
from irrflow.settings.options import option, typed
from irrflow.settings.reading import ReadOptions


@dataclass(frozen=True, eq=False)
class Intake:
    """``readings`` holds one Ratings for each variable, or one per level where that is open.

    ``options`` are the user's, completed by what was detected.
    """

    readings: dict[str, list[Ratings]]
    unsettled: list[str]
    sources: list[SourceAccount]
    options: ReadOptions
    item_columns: Callable[[], ItemColumns] = ItemColumns

    def with_levels(self) -> "Intake":
        """Ask for the level of each variable that has none."""
        Problems(map(self._level_question, self.unsettled)).raise_any()
        return self

    def settled(self) -> list[Ratings]:
        return [readings[0] for readings in self.with_levels().readings.values()]

    def _level_question(self, name: str) -> Problem:
        meanings = {
            "nominal": "codes without order (nominal)",
            "ordinal": "ranks or steps of a scale (ordinal)",
            "interval": "counts or measurements (interval)",
        }
        return Problem(
            f"{quoted(name)} holds whole numbers, which may be codes, ranks or counts.",
            f"State its level, nominal, ordinal or interval: {option('level', typed(name + '=ordinal'))}.",
            choices=tuple(
                Choice(meanings[one.level], {"level": one.level}, name)
                for one in self.readings[name]
            ),
        )


def load_tables(files: Mapping[str, Path], options: ReadOptions) -> list[Table]:
    """``files`` maps the names that messages use to paths."""
    problems = Problems()
    found: list[sources.Source] = []
    for file, path in files.items():
        with problems.collecting():
            found += sources.load(path, file, options)
    problems.raise_any()
    return [rearranged(table, options) for table in registry.as_tables(found, options)]


def load_lists(files: Mapping[str, Path], options: ReadOptions) -> Lists:
    """Lists of items or participants are loaded only if one of their columns is wanted."""
    plain = ReadOptions(encoding=options.encoding, tool="none")
    return Lists(
        lambda: [rating_tables(load_tables({name: files[name]}, plain), plain)[0] for name in files]
    )


def read(
    files: Mapping[str, Path],
    options: ReadOptions,
    *more: FileSet,
    rater: str | None = None,
    lists: Mapping[str, Path] | None = None,
    listed_ids: Sequence[str] = (),
) -> Intake:
    """``more`` are files in other layouts, whose values are read by the same codebook.

    Loosely matched ids are spelled as the ``listed_ids`` are.
    """
    file_sets = [FileSet(files, options, rater), *more] if files or not more else list(more)
    if registry.holds_segments(files, options):
        return _cut_into_units(file_sets, options)
    joining = load_lists(lists or {}, options)
    loaded, parts = zip(
        *(_read_set(one, joining, one.files is files) for one in file_sets), strict=True
    )
    own = next(
        (part for one, part in zip(file_sets, parts, strict=True) if one.options is options), None
    )
    completed = own.options if own else options
    try:
        first = replace(
            parts[0], findings=(*parts[0].findings, *pairing_doubts(list(parts), options))
        )
    except InputError as error:
        raise error if more else previewed(error, options, _loader(file_sets[0], joining)) from None
    sets = [part.gathered for part in parts]
    if options.loose_ids and (more or listed_ids):
        sets = respelled(file_sets, sets, listed_ids, len(file_sets) - len(more))
    gathered = merged(file_sets, sets) if more else sets[0]
    gathered = item_columns.completed(gathered, file_sets, joining, completed)
    problems = Problems(problem for part in parts for problem in part.problems)
    found = interpret(gathered, file_sets, completed, problems, chosen=bool(options.variables))

    counted = [one.counted for one in found]
    codes = codes_of(gathered.layouts)
    if unordered := order_problem(gathered.named_occasions, counted, completed, codes):
        raise InputError(unordered)
    accounted = accounts.account_for(
        gathered.layouts, gathered.tables, gathered.variables, counted, completed
    )
    were_read = {layout.table.origin for layout in gathered.layouts}
    accounted += (
        accounts.unread(table, completed)
        for tables in loaded
        for table in tables
        if table.origin not in were_read
    )
    keys = {item: id_key(item) for item in gathered.items} if options.loose_ids else {}
    readings = {
        one.counted.name: [replace(first.marked(own), id_keys=keys) for own in one.readings]
        for one in found
    }
    unsettled = [one.counted.name for one in found if not one.level_is_known]
    about_items = partial(
        item_columns.item_columns, gathered.items, gathered.layouts, joining, completed
    )
    return Intake(
        readings, unsettled, accounted, _with_own_settings(completed, list(readings)), about_items
    )


def _read_set(file_set: FileSet, lists: Lists, are_exports: bool) -> tuple[list[Table], Arranged]:
    """Only a study's exports are tested: trainees may well all match their key."""
    load, options = _loader(file_set, lists), file_set.options
    try:
        tables = load(options)
        return tables, (tested if are_exports else arranged)(tables, options)
    except InputError as error:
        raise (previewed(error, options, load) if are_exports else error) from None


def _loader(file_set: FileSet, lists: Lists) -> Loader:
    """Plain tables are loaded once. A tool's export is shaped by all the options."""
    loaded: dict[str, list[Table]] = {}

    def load(options: ReadOptions) -> list[Table]:
        key = options.model_dump_json(include={"header", "sheets", "tool", "encoding"})
        is_stale = options is not file_set.options and any(one.tool for one in loaded.get(key, ()))
        if key not in loaded or is_stale:
            ready = list(file_set.tables) if options is file_set.options else []
            tables = ready or load_tables(file_set.files, options)
        else:
            tables = loaded[key]
        loaded.setdefault(key, tables)
        return [lists.completed(table, options) for table in tables]

    return load


def _cut_into_units(file_sets: list[FileSet], options: ReadOptions) -> Intake:
    from irrflow.readers.segments.units import unitise
    from irrflow.readers.tools.segment_files import study_segments

    if options.group_by:
        cause = "Events and text spans cannot be split by a column, such as a site or a date."
        raise InputError(Problem(cause, f"Remove {option('group_by')} and {option('drift.by')}."))
    found = study_segments(file_sets)
    variables = unitise(found, options)
    design = design_of(variables[0].raters, file_sets, options)
    readings = {one.name: [replace(one, design=design)] for one in variables}
    return Intake(readings, [], found.accounts, _with_own_settings(options, list(readings)))


def _with_own_settings(options: ReadOptions, names: list[str]) -> ReadOptions:
    """Now that the variables are known, each takes the settings that were given for it alone."""
    if not options.for_variable:
        return options
    known = {part.casefold() for name in names for part in (name, name.partition(": ")[0])}
    Problems(
        Problem(
            f"A setting is given for {quoted(name)}, which is not a variable (found: {listed(names)}).",
            f"Correct the name, or add it with {option('variables')}.",
        )
        for name in options.for_variable
        if name.casefold() not in known
    ).raise_any()
    return options.updated(variables={name: options.own(name) for name in names}, for_variable={})


def variable_names(files: Mapping[str, Path], options: ReadOptions) -> list[str]:
    """Return the variables that have ratings to compare, without checking their values."""
    if registry.holds_segments(files, options):
        from irrflow.readers.tools.segment_files import read_segments

        return read_segments(files, options).variables
    layouts, completed = laid_out(load_tables(files, options), options)
    variables = gather(layouts, completed, Problems()).variables
    return [entries.name for entries in rated_twice(variables) or variables]
