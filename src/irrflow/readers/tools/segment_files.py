"""Reading files of timed events or text spans, each by its tool's reader."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from irrflow.model.errors import InputError, Problem, Problems, quoted
from irrflow.model.segments import Segments
from irrflow.readers.formats import opening
from irrflow.readers.formats.table import Grid
from irrflow.readers.ratings.assemble import NothingToCompare
from irrflow.readers.ratings.file_sets import FileSet
from irrflow.readers.roles.header_row import find_table
from irrflow.readers.roles.sources import Source
from irrflow.readers.segments import coders, joining, units
from irrflow.readers.segments.collect import collect
from irrflow.readers.segments.naming import CodersUnnamed
from irrflow.readers.segments.tracks import Export
from irrflow.readers.suffixes import maker_of
from irrflow.readers.tools import (
    brat,
    elan_exports,
    event_columns,
    event_tables,
    shaping,
)
from irrflow.readers.tools.registry import TOOLS, tool_of
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

_PROJECT_READERS = {tool.name: tool.project for tool in TOOLS if tool.project}


def study_segments(file_sets: Sequence[FileSet]) -> Segments:
    """Read a study's spans or events, and ask who the coders are if none shares a source."""
    are_parts = len(file_sets) > 1
    parts = [read_segments(one.files, one.options, is_part=are_parts) for one in file_sets]
    found = joining.united(file_sets, parts)
    if are_parts:
        chosen = file_sets[0].options.variables
        if absent := [name for name in chosen if name not in found.variables and "*" not in name]:
            cause = f"No file has the variable {quoted(absent[0])}."
            raise InputError(Problem(cause, f"Correct {option('variables')}."))
        return found
    read, options = partial(_exports, file_sets[0].files), file_sets[0].options
    if not found.is_shared:
        raise NothingToCompare(coders.with_choices(units.single_coders(found), read, options))
    return replace(
        found, questions=[coders.with_choices(one, read, options) for one in found.questions]
    )


def read_segments(
    files: Mapping[str, Path], options: ReadOptions, *, is_part: bool = False
) -> Segments:
    """``files`` maps the names that messages use to paths."""
    try:
        return collect(_exports(files, options), options, is_part=is_part)
    except CodersUnnamed as error:
        question = coders.with_choices(error.problems[0], partial(_exports, files), options)
        raise InputError(question) from None


def _exports(files: Mapping[str, Path], options: ReadOptions) -> list[Export]:
    problems, exports = Problems(), []
    texts = {path.with_suffix(".txt") for path in files.values() if path.suffix == ".ann"}
    for file, path in files.items():
        with problems.collecting():
            if maker := maker_of(path.name):
                opened = opening.opened(path, file, may_be_empty=maker == brat.NAME)
                exports += _PROJECT_READERS[maker](*opened, options)
            elif path not in texts:
                exports += (e for one in _sources(path, file, options) for e in _read(one, options))
        if problems and problems[-1].choices:  # its answer will serve the other files too
            break
    problems.raise_any()
    return exports


def _sources(path: Path, file: str, options: ReadOptions) -> list[Source]:
    """Sheets without a header of events are passed over, unless no sheet has one."""

    def is_header(row: list[str]) -> bool:
        return event_columns.is_header(row, options) or any(one.is_header(row) for one in TOOLS)

    contents = opening.contents(*opening.opened(path, file), options)
    grids = [one for one in contents if isinstance(one, Grid)]
    found: list[Source] = [one for one in contents if not isinstance(one, Grid)]
    for grid in grids:
        table = find_table(grid, options, is_header)
        if not table.has_header and not options.onset:
            table = elan_exports.with_header(table) or table
        if (table.has_header and (len(table) or any(table.header))) or (
            options.header == 0 and options.onset
        ):
            found.append(replace(table, left_out=Counter()))
    return found or [find_table(grid, options) for grid in grids[:1]]


def _read(source: Source, options: ReadOptions) -> list[Export]:
    tool = tool_of(source, options)
    if tool and tool.spans and options.unit:
        return tool.spans(source, options)
    if tool and tool.ratings and not options.onset:
        cause = (
            f"This {tool.name} export is read as ratings of whole items, not as spans or events."
        )
        raise source.origin.error(cause, f"Remove {option('unit' if options.unit else 'bin')}.")
    return ((tool and tool.events) or event_tables.read)(shaping.as_table(source), options)
